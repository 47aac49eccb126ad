import { type Decision, type JsonObject, TypecallError } from "@typecall/core";
import type { Assembly } from "../assembly.js";
import { browseTools, checkServer, describePrompt, describeServers, describeTool } from "./catalog.js";
import { Driver } from "./driver.js";
import { Input } from "./input.js";
import { Playground } from "./playground.js";
import { RunReader } from "./run-reader.js";
import { callPage, callView, imageOf, partOf, runView } from "./run-views.js";
import type { Overview } from "./views.js";

const STATUSES = ["ok", "rejected", "failed", "paused", "running"] as const;
const OUTCOMES = ["done", "failed", "unknown", "reused", "denied", "waiting", "running"] as const;
const MAX_NAME_CHARS = 10_000;

type Handler = (input: Input) => Promise<unknown>;

function decisionFrom(input: Input): Decision {
  const kind = input.choice("kind", ["approve", "approve-tool", "deny"]);
  const reason = input.optional("reason");
  return kind === "deny" ? { kind, ...(reason && { reason }) } : { kind };
}

/** The parameters in `path`, if it fits `route`. */
function match(route: string, path: string): Record<string, string> | undefined {
  const [wanted, given] = [route.split("/"), path.split("/")];
  if (wanted.length !== given.length) return undefined;
  if (wanted.some((part, index) => !part.startsWith(":") && part !== given[index])) return undefined;
  // A colon is the only character of a run's id that a client may have escaped.
  const values = given.map((part) => part.replace(/%3a/gi, ":"));
  return Object.fromEntries(
    wanted.flatMap((part, index) => (part.startsWith(":") ? [[part.slice(1), values[index] ?? ""]] : [])),
  );
}

/** The requests that the page makes. Whoever reaches this has shown the token. */
export class Api {
  readonly #driver: Driver;
  readonly #playground: Playground;
  readonly #routes: Readonly<Record<string, Handler>>;

  constructor(assembly: Assembly, onError: (error: unknown) => void) {
    const reader = new RunReader(assembly);
    const driver = new Driver(assembly, reader, onError);
    const playground = new Playground(assembly);
    const read = (input: Input): ReturnType<RunReader["read"]> => reader.read(input.text("run"));
    // The body's limit bounds it, and the check says when a script is too long.
    const source = (input: Input): string => input.text("source", Number.MAX_SAFE_INTEGER);

    this.#driver = driver;
    this.#playground = playground;
    this.#routes = {
      "GET /api/overview": async (): Promise<Overview> => ({
        config: assembly.settings.file ?? null,
        waiting: await reader.countWaiting(),
        principals: await reader.principals(),
      }),
      "GET /api/runs": (input) =>
        reader.list({
          status: input.optionalChoice("status", STATUSES),
          tool: input.optional("tool"),
          text: input.optional("text"),
          principal: input.optional("principal"),
          before: input.optional("before"),
        }),
      "GET /api/approvals": (input) => reader.approvals(input.optional("before")),
      "GET /api/runs/:run": async (input) => runView(await read(input)),
      "GET /api/runs/:run/whole/:part": async (input) =>
        partOf(await read(input), input.choice("part", ["value", "displayed", "reply"])),
      "GET /api/runs/:run/images/:index": async (input) => imageOf(await read(input), input.count("index")),
      "GET /api/runs/:run/calls": async (input) =>
        callPage(await read(input), {
          offset: input.count("offset", 0),
          only: input.optionalChoice("outcome", OUTCOMES),
          quietMs: Date.now() - (await reader.find(input.text("run"))).changedAt,
        }),
      "GET /api/runs/:run/calls/:call": async (input) =>
        callView(await read(input), input.count("call"), input.flag("whole")),
      "GET /api/runs/:run/pending": (input) => driver.pending(input.text("run"), input.count("limit", 20)),
      "POST /api/runs/:run/decision": (input) =>
        driver.decide(input.text("run"), decisionFrom(input), input.counts("calls"), input.flag("continue")),
      "POST /api/runs/:run/continue": (input) => driver.continue(input.text("run")),
      "POST /api/runs/:run/cancel": (input) => driver.cancel(input.text("run")),
      "POST /api/runs": (input) => driver.start(source(input), input.optional("reuse")),

      "GET /api/servers": () => describeServers(assembly),
      "POST /api/servers/check": (input) => checkServer(assembly, input.text("server")),
      "GET /api/tools": (input) =>
        browseTools(
          assembly,
          input.optional("query") ?? "",
          input.optional("server"),
          input.count("offset", 0),
        ),
      "GET /api/tool": (input) =>
        describeTool(assembly, input.text("server"), input.text("name", MAX_NAME_CHARS)),
      "GET /api/prompt": () => describePrompt(assembly),

      "POST /api/check": (input) => assembly.typecall.check(source(input)),
      "POST /api/suggestions": (input) => playground.suggest(source(input), input.count("offset")),
      "POST /api/signature": (input) => playground.signature(source(input), input.count("offset")),
    };
  }

  /** Gives a JSON value or a `Content`. Throws `not_found`, and whatever the request runs into. */
  answer(method: string, path: string, fields: JsonObject): Promise<unknown> {
    for (const [route, handle] of Object.entries(this.#routes)) {
      const parameters = match(route, `${method} ${path}`);
      if (parameters !== undefined) return handle(new Input({ ...fields, ...parameters }));
    }
    throw new TypecallError("not_found", "The inspector has no such request. Reload the page.");
  }

  async close(): Promise<void> {
    await Promise.all([this.#driver.close(), this.#playground.close()]);
  }
}
