const fallback = new Map<string, string>();

/** `tab` lasts until the tab is closed; `origin` is shared by all of this inspector's tabs. */
type Lifetime = "tab" | "origin";

function storage(lifetime: Lifetime): Storage {
  return lifetime === "tab" ? sessionStorage : localStorage;
}

/** What {@link keep} was last given under this key. */
export function kept(lifetime: Lifetime, key: string): string | undefined {
  try {
    return fallback.get(key) ?? storage(lifetime).getItem(key) ?? undefined;
  } catch {
    // A browser that refuses storage has nothing in it.
    return undefined;
  }
}

/** Where the browser refuses storage, the value lasts until the page is reloaded. */
export function keep(lifetime: Lifetime, key: string, value: string): void {
  try {
    storage(lifetime).setItem(key, value);
    fallback.delete(key);
  } catch {
    fallback.set(key, value);
  }
}
