import type { Heap } from "../flow/heap.js";
import { type Container, isContainer, type Origin, type Value } from "../flow/values.js";

/** `container` and every container that it copies from. */
function sourcesOf(container: Container): Container[] {
  const sources = new Set([container]);
  for (const { spreads } of sources) {
    for (const value of spreads.flatMap(({ source }) => source.values))
      if (isContainer(value)) sources.add(value);
  }
  return [...sources];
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
  if (own.has(name) || assigned.has(name) || declared?.has(name) || rest.values.length > 0) return true;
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
    ...assigned.keys(),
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
