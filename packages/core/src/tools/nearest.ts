const MAX_COMPARED_CHARS = 128;

function fold(name: string): string {
  return name
    .slice(0, MAX_COMPARED_CHARS)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Edit distance in which swapping two neighbours counts once. */
function distance(a: string, b: string): number {
  let before: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (above[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (before[j - 2] ?? 0) + 1 : Infinity,
      );
    }
    [before, above] = [above, row];
  }
  return above[b.length] ?? 0;
}

/**
 * The candidate that `name` most likely meant, or `undefined` when none is close. Case and punctuation
 * are ignored, so `readTextFile` finds `read_text_file`. The order of `candidates` never matters.
 */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = fold(name);
  let best: { readonly name: string; readonly cost: number } | undefined;
  for (const candidate of candidates) {
    const offered = fold(candidate);
    const edits = distance(wanted, offered);
    const shorter = Math.min(wanted.length, offered.length);
    const isTypo = edits <= Math.floor(Math.max(wanted.length, offered.length) / 3);
    const isPart = shorter >= 3 && (offered.includes(wanted) || wanted.includes(offered));
    if (!isTypo && !isPart) continue;
    const cost = isTypo ? edits : MAX_COMPARED_CHARS + edits;
    if (best === undefined || cost < best.cost || (cost === best.cost && candidate < best.name)) {
      best = { name: candidate, cost };
    }
  }
  return best?.name;
}
