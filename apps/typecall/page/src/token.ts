import { keep, kept } from "./storage.js";

/** Moves a token from the address into storage, where reloads and new tabs find it. Gives whether there was one. */
export function adoptToken(): boolean {
  const token = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (token === undefined) return false;
  keep("origin", "token", token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export function currentToken(): string | undefined {
  return kept("origin", "token");
}
