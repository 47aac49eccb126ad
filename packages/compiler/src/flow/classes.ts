import { isTypeOnly, keyName, type Node, type NodeOf, targetsOf } from "../syntax/tree.js";
import type { Cell } from "./cell.js";
import type { Flow } from "./flow.js";
import type { Statements } from "./statements.js";
import { type Closure, UNDEFINED, UNKNOWN } from "./values.js";

type Class = NodeOf<"ClassDeclaration" | "ClassExpression">;
type Member = NodeOf<"MethodDefinition" | "PropertyDefinition">;

function isPlain(member: Node): member is Member {
  if (member.type !== "MethodDefinition" && member.type !== "PropertyDefinition") return false;
  return !member.computed && (member.type !== "MethodDefinition" || member.kind !== "set");
}

function emptyFunction({ heap }: Flow, self: Cell | undefined): Closure {
  const flags = { usesThis: false, losesArguments: false, isCalled: false, hasEscaped: false };
  return {
    kind: "function",
    node: undefined,
    parameters: [],
    rest: undefined,
    result: heap.cell(),
    self,
    ...flags,
  };
}

/**
 * The value of a class. One with a parent, a setter, a computed key or a static block is not followed: its
 * methods may be called with anything, and what they keep is lost.
 */
export function classValue(node: Class, flow: Flow, statements: Statements): Cell {
  const members = node.body.body.filter((member) => !isTypeOnly(member));
  const value = flow.heap.cell();
  if (node.id) statements.store(node.id, value);
  if (!node.superClass && members.every(isPlain)) return value.add(follow(members, flow, statements));
  const lose = (part: Node): void => flow.heap.lose(statements.value(part));
  if (node.superClass) lose(node.superClass);
  for (const member of members) {
    if ("key" in member && member.computed) statements.value(member.key);
    statements.within(emptyFunction(flow, undefined), () => {
      if (member.type === "StaticBlock") statements.run(member.body);
      else if ("key" in member && member.value) lose(member.value);
    });
  }
  return value.add(UNKNOWN);
}

/** Gives the constructor. One object, which holds the methods too, stands for all the instances. */
function follow(members: readonly Member[], flow: Flow, statements: Statements): Closure {
  const { heap } = flow;
  const instance = heap.container("object");
  // Methods and private fields are not sent with it, so none of its keys is certain.
  instance.isChanged = true;
  const statics = heap.container("object");
  const [ofInstance, ofClass] = [emptyFunction(flow, heap.cell(instance)), emptyFunction(flow, heap.cell())];
  let maker = ofInstance;
  flow.closures.push(ofInstance);
  for (const member of members) {
    const [holder, initializer] = member.static ? [statics, ofClass] : [instance, ofInstance];
    const name = keyName(member.key, false) ?? "";
    if (member.type === "PropertyDefinition") {
      const { value } = member;
      statements.within(initializer, () =>
        heap.define(holder, name, value ? statements.value(value) : heap.cell(UNDEFINED)),
      );
      continue;
    }
    const method = statements.closure(member.value, initializer.self);
    if (member.kind === "method") heap.define(holder, name, heap.cell(method));
    else if (member.kind === "get") heap.define(holder, name, method.result);
    else {
      maker = method;
      for (const parameter of member.value.params) {
        const [id] = parameter.type === "TSParameterProperty" ? targetsOf(parameter.parameter) : [];
        if (id?.type === "Identifier") heap.define(instance, id.name, statements.value(id));
      }
    }
  }
  maker.statics = statics;
  ofClass.self?.add(maker);
  maker.result.add(instance);
  // Whoever gets hold of an instance can make more.
  heap.field(instance, "constructor").add(maker);
  return maker;
}
