import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** A live process. */
export interface Row {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
}

/** Each process's id, state, parent and group, as words. */
function describeProcesses(): string[] {
  if (process.platform !== "linux")
    return execFileSync("/bin/ps", ["-Ao", "pid=,stat=,ppid=,pgid="], { encoding: "utf8" })
      .trim()
      .split("\n");
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
        return [`${pid}${stat.slice(stat.lastIndexOf(")") + 1)}`];
      } catch {
        // It ended meanwhile.
        return [];
      }
    });
}

/** The live processes, or undefined if the system does not tell. */
export function listProcesses(): Row[] | undefined {
  try {
    return describeProcesses()
      .map((line) => line.trim().split(/\s+/, 4))
      .filter(([, state]) => !state?.startsWith("Z"))
      .map(([pid, , parent, group]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group) }));
  } catch {
    return undefined;
  }
}

/** Those of `groups` that are alive, and the groups that their descendants have made. */
export function withOffspring(groups: ReadonlySet<number>, rows: readonly Row[]): Set<number> {
  const family = new Set(rows.filter(({ group }) => groups.has(group)));
  for (const { pid } of family) for (const row of rows) if (row.parent === pid) family.add(row);
  return new Set([...family].map(({ group }) => group));
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    if (group > 1) process.kill(-group, signal);
  } catch {
    // It has ended already.
  }
}
