import type { Rule } from "./rule.js";

const MAX_ALTERNATIVES = 256;
const MAX_STEPS = 30_000;

/** The rules that apply to one value. */
export interface RuleSet {
  /** The value satisfies all of these. */
  readonly binding: readonly Rule[];
  /** These apply only sometimes, so they declare keys and narrow nothing. */
  readonly possible: readonly Rule[];
}

/** Whether a rule's own keywords say something that a type can express. */
export function hasStructure(rule: Rule): boolean {
  const { never, unreadable, kinds, values, properties, patternProperties, additional, prefix, items } = rule;
  return [never, unreadable, kinds, values, properties, patternProperties, additional, prefix, items].some(
    Boolean,
  );
}

function certainParts(rule: Rule): Rule[] {
  return [...(rule.ref === undefined ? [] : [rule.ref]), ...(rule.allOf ?? [])];
}

function conditionalParts({ condition, dependents, ignored }: Rule): Rule[] {
  return [condition?.test, condition?.met, condition?.unmet, ignored, ...(dependents?.values() ?? [])].filter(
    (part) => part !== undefined,
  );
}

function reach(rules: Iterable<Rule>, next: (rule: Rule) => readonly Rule[]): Set<Rule> {
  const found = new Set(rules);
  for (const rule of found) for (const part of next(rule)) found.add(part);
  return found;
}

function branchesOf(rule: Rule): Rule[] {
  return rule.choices?.flatMap((choice) => choice.branches) ?? [];
}

/** `rules`, and all that they bring in through `$ref` and `allOf`. */
export function withCertainParts(rules: readonly Rule[]): Rule[] {
  return [...reach(rules, certainParts)];
}

/**
 * Multiplies out `anyOf` and `oneOf`: a value that satisfies `rules` satisfies one of the sets returned.
 * A choice that only lists `required` keys, or that would make too many sets, is kept as possible rules.
 */
export function alternativesOf(rules: RuleSet): RuleSet[] {
  const finished: RuleSet[] = [];
  const pending = [{ binding: rules.binding, decided: new Set<object>(), undecided: rules.possible }];
  let steps = 0;
  for (let item = pending.pop(); item !== undefined; item = pending.pop()) {
    const { decided, undecided } = item;
    const binding = withCertainParts(item.binding);
    const choice = binding.flatMap((rule) => rule.choices ?? []).find((each) => !decided.has(each));
    steps += binding.length;
    if (choice === undefined || steps > MAX_STEPS) {
      const unreached = binding.flatMap((rule) => rule.choices ?? []).filter((each) => !decided.has(each));
      const seeds = [
        ...undecided,
        ...unreached.flatMap((each) => each.branches),
        ...binding.flatMap(conditionalParts),
      ];
      const possible = reach(seeds, (rule) => [
        ...certainParts(rule),
        ...branchesOf(rule),
        ...conditionalParts(rule),
      ]);
      finished.push({ binding, possible: [...possible] });
      continue;
    }
    const next = new Set(decided).add(choice);
    const narrows = withCertainParts(choice.branches).some((rule) => hasStructure(rule) || rule.choices);
    if (narrows && finished.length + pending.length + choice.branches.length <= MAX_ALTERNATIVES) {
      for (const branch of choice.branches.toReversed()) {
        pending.push({ binding: [...binding, branch], decided: next, undecided });
      }
    } else {
      pending.push({ binding, decided: next, undecided: [...undecided, ...choice.branches] });
    }
  }
  return finished;
}
