import type { GuestHost } from "./host.js";
import { inspect } from "./inspect.js";
import { encodeNow } from "./values.js";

type Log = (...values: unknown[]) => void;

function fill(specifier: string, value: unknown, show: (value: unknown) => string): string {
  switch (specifier) {
    case "%s":
      return typeof value === "string" ? value : show(value);
    case "%d":
      return show(typeof value === "bigint" ? value : Number(value));
    case "%i":
      return show(typeof value === "bigint" ? value : Number.parseInt(String(value), 10));
    case "%f":
      return show(Number.parseFloat(String(value)));
    case "%j":
      return encodeNow(value) ?? "undefined";
    case "%c":
      return "";
    default:
      return show(value);
  }
}

function format(values: unknown[], room: number): string {
  const show = (value: unknown): string => inspect(value, room);
  const [first, ...rest] = values;
  if (typeof first === "string" && rest.length > 0 && first.includes("%")) {
    const filled = first.replace(/%[sdifjoOc%]/g, (specifier) => {
      if (specifier === "%%") return "%";
      return rest.length === 0 ? specifier : fill(specifier, rest.shift(), show);
    });
    return [filled, ...rest.map((value) => fill("%s", value, show))].join(" ");
  }
  return values.map((value) => fill("%s", value, show)).join(" ");
}

/** Node's columns, without the padding and the box, which cost a model tokens. */
function table(data: object, chosen: readonly string[] | undefined, room: number): string {
  const entries: [unknown, unknown][] =
    data instanceof Map ? [...data] : Object.entries(data instanceof Set ? [...data] : data);
  const rows = entries.slice(0, room).map(([index, row]) => {
    const cells = typeof row === "object" && row !== null ? Object.entries(row) : [["Values", row] as const];
    return { index: String(index), cells: new Map<string, unknown>(cells) };
  });
  const columns = chosen ?? [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  const lines = rows.map(({ index, cells }) => [
    index,
    ...columns.map((name) => (cells.has(name) ? inspect(cells.get(name), room).replace(/\n\s*/g, " ") : "")),
  ]);
  return [["(index)", ...columns], ...lines].map((cells) => cells.join(" | ")).join("\n");
}

/** The `console` global. Every level goes to the one log. */
export function createConsole(host: GuestHost): { readonly log: Log } & Record<string, unknown> {
  const counts = new Map<string, number>();
  const starts = new Map<string, number>();
  let indent = "";

  const write = (render: (room: number) => string): void => {
    const room = host.logRoom();
    if (room < 0) return;
    const text = render(room + 1);
    host.log(indent === "" ? text : text.replace(/^/gm, indent));
  };
  const log: Log = (...values) => write((room) => format(values, room));
  const group: Log = (...values) => {
    if (values.length > 0) log(...values);
    indent += "  ";
  };
  const timeLog = (label = "default", ...values: unknown[]): void => {
    const start = starts.get(label);
    if (start !== undefined) log("%s: %dms", label, Date.now() - start, ...values);
  };

  return {
    log,
    info: log,
    debug: log,
    warn: log,
    error: log,
    trace: log,
    dir: (value: unknown) => write((room) => inspect(value, room)),
    table: (data: unknown, columns?: readonly string[]) =>
      typeof data === "object" && data !== null ? write((room) => table(data, columns, room)) : log(data),
    assert: (holds: unknown, ...values: unknown[]) => {
      if (!holds) write((room) => `Assertion failed${values.length > 0 ? ": " : ""}${format(values, room)}`);
    },
    count: (label = "default") => {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log("%s: %d", label, counts.get(label));
    },
    countReset: (label = "default") => void counts.delete(label),
    group,
    groupCollapsed: group,
    groupEnd: () => {
      indent = indent.slice(2);
    },
    time: (label = "default") => void starts.set(label, Date.now()),
    timeLog,
    timeEnd: (label = "default") => {
      timeLog(label);
      starts.delete(label);
    },
    clear: () => {},
  };
}
