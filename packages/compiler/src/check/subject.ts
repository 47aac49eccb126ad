import type { FileFlow, Flow } from "../flow/flow.js";
import type { Findings } from "./findings.js";
import type { Pool } from "./pool.js";

/** What each rule is given: one file, what is known about it, and where findings go. */
export interface Subject {
  readonly flow: Flow;
  readonly file: FileFlow;
  readonly pool: Pool;
  readonly findings: Findings;
}
