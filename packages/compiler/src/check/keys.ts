import { isOperand } from "../flow/guards.js";
import type { Heap } from "../flow/heap.js";
import { type Container, isContainer, type Origin, type Value } from "../flow/values.js";
import type { Node } from "../syntax/tree.js";

/** `container` and every container that it copies from. */
function sourcesOf(container: Container): Container[] {
  const sources = new Set([container]);
  for (const { spreads } of sources) {
    for (const value of spreads.flatMap(({ source }) => source.values))
      if (isContainer(value)) sources.add(value);
  }
  return [...sources];
}

/** `o.n += 1` and `o.n++` need the key to be there, and do not put it there in any useful way. */
function isCreated(assignments: readonly Node[] | undefined): boolean {
  return assignments !== undefined && (assignments.length === 0 || !assignments.every(isOperand));
}

/** Whether any run could find `name` on `container`. */
export function mayHave(
  heap: Heap,
  container: Container,
  name: string,
  seen = new Set<Container>(),
): boolean {
  if (seen.has(container)) return false;
  seen.add(container);
  const { own, assigned, declared, rest, spreads, hasEscaped } = container;
  if (own.has(name) || isCreated(assigned.get(name)) || declared?.has(name) || rest.values.length > 0)
    return true;
  if (hasEscaped && heap.untraced(name).values.length > 0) return true;
  return spreads.some(
    ({ source, without }) =>
      !without.has(name) &&
      (source.values.length === 0 ||
        source.values.some((value) => isContainer(value) && mayHave(heap, value, name, seen))),
  );
}

/** The keys of `container` that are known by name. */
export function knownKeys(container: Container): string[] {
  const keys = sourcesOf(container).flatMap(({ own, assigned, declared }) => [
    ...(declared?.keys() ?? []),
    ...own.keys(),
    ...[...assigned.keys()].filter((name) => isCreated(assigned.get(name))),
  ]);
  return [...new Set(keys)];
}

/** The result that a value is part of, or is a copy of. */
export function resultBehind(value: Value): Origin | undefined {
  if (isContainer(value)) return sourcesOf(value).find(({ origin }) => origin !== undefined)?.origin;
  return "origin" in value ? value.origin : undefined;
}

/** What reading `name` may give, worked out now if the script never reads it. */
export function valuesAt(heap: Heap, container: Container, name: string | undefined): readonly Value[] {
  const out = heap.cell();
  if (name === undefined) heap.contents(container).into(out);
  else heap.read(container, name, out);
  heap.settle();
  return out.values;
}
