import type { Approver, Decision, WaitingCall } from "@typecall/core";
import type { Ask } from "./terminal.js";
import { counted, indent, visible, visibleJson } from "./text.js";

/** Calls with their whole arguments, written so that nothing in them can hide or pass for another line. */
export function describeWaiting(calls: readonly WaitingCall[]): string {
  return indent(calls.map(({ tool, args }) => `${visible(tool)} ${visibleJson(args)}`).join("\n"));
}

/** The tools that the calls go to, each once. */
export function toolsOf(calls: readonly WaitingCall[]): string {
  return [...new Set(calls.map(({ tool }) => visible(tool)))].join(", ");
}

/** Puts each question to a person. Only a clear yes approves; to give no answer pauses the run. */
export function askPerson(ask: Ask): Approver {
  return async ({ calls }, signal): Promise<Decision | undefined> => {
    const these = calls.length === 1 ? "this call" : `these ${calls.length} calls`;
    let text = [
      `\nThe script wants to make ${counted(calls.length, "call")}:\n`,
      describeWaiting(calls),
      `\n  y  approve ${these}`,
      `  a  approve ${toolsOf(calls)} for the rest of this run`,
      "  n  deny, with a reason if you like",
      "  l  decide later",
      "Your answer [y/a/n/l]: ",
    ].join("\n");
    for (;;) {
      const answer = (await ask(text, signal))?.trim().toLowerCase();
      if (answer === undefined || answer === "l" || answer === "later") return undefined;
      if (answer === "y" || answer === "yes") return { kind: "approve" };
      if (answer === "a" || answer === "always") return { kind: "approve-tool" };
      if (answer === "n" || answer === "no") {
        const reason = (await ask("Reason, for the script (Enter for none): ", signal))?.trim();
        return { kind: "deny", ...(reason && { reason }) };
      }
      text = "Type y, a, n or l: ";
    }
  };
}
