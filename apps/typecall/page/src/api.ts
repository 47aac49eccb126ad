import type { Refusal } from "../../src/inspector/views.js";
import { currentToken } from "./token.js";

/** Fired on the window after a request that changed something, so that every view asks again at once. */
export const CHANGED = "typecall-changed";

/** A request that was refused, or with the code `offline`, not answered. */
export class ApiError extends Error implements Refusal {
  readonly code: string;

  constructor({ code, message }: Refusal) {
    super(message);
    this.code = code;
  }
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const message =
    "The inspector does not answer. If it has ended, start `typecall ui` again and open its new URL.";
  return new ApiError({ code: "offline", message });
}

/** `path` with those of the parameters that have a value. */
export function withQuery(
  path: string,
  parameters: Record<string, string | number | boolean | undefined>,
): string {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

/** Sends a request with the token. It resolves for a 304 too, and throws an {@link ApiError} for a refusal. */
export async function request(
  path: string,
  init: Omit<RequestInit, "headers"> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const headers = { ...init.headers, authorization: `Bearer ${currentToken() ?? ""}` };
  const response = await fetch(`/api${path}`, { ...init, headers });
  if (response.ok || response.status === 304) return response;
  throw new ApiError(await bodyOf<Refusal>(response));
}

/** The server was built with this page, so its answers have the types that the two share. */
export function bodyOf<Body>(response: Response): Promise<Body> {
  return response.json() as Promise<Body>;
}

/** A POST that changes nothing. */
export async function ask<Answer>(path: string, body: object, signal?: AbortSignal): Promise<Answer> {
  const headers = { "content-type": "application/json" };
  return bodyOf(
    await request(path, { method: "POST", headers, body: JSON.stringify(body), signal: signal ?? null }),
  );
}

/** A POST after which the views are out of date, whether it succeeds or not. */
export function act<Answer>(path: string, body: object = {}): Promise<Answer> {
  return ask<Answer>(path, body).finally(() => dispatchEvent(new Event(CHANGED)));
}
