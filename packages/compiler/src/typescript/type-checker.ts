import type { API, Diagnostic, Snapshot } from "typescript/sync";
import { typescript } from "./api.js";
import { libraryFiles } from "./library.js";

const SCRIPT = "/script.ts";
const TOOLS = "/tools.d.ts";

/** "Property does not exist", with and without a suggestion. No other finding says that a script will fail. */
const MISSING_MEMBER = new Set([2339, 2551, 2576]);

/** A member that TypeScript does not find on a type. */
export interface MissingMember {
  readonly name: string;
  readonly type: string;
  readonly nearest: string | undefined;
}

/** The API refuses half a surrogate pair. Its stand-in has the same length, so offsets hold. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** The member that a finding misses, if it is such a finding and its type says anything. */
export function missingMemberIn({ code, text }: Diagnostic): MissingMember | undefined {
  // The API gives a finding's details only as text, in English unless it is asked otherwise.
  const [, name = "", type, nearest] =
    /^Property '(.*?)' does not exist on type '(.*?)'\.(?: Did you mean .*?'(.*)'.*)?$/m.exec(text) ?? [];
  if (!MISSING_MEMBER.has(code) || type === undefined) return undefined;
  return /^(?:unknown|never|object|\{\}|Typecall\w*Tools?\b.*)$/.test(type)
    ? undefined
    : { name, type, nearest };
}

/** TypeScript's native checker, kept warm. Its methods block, and throw if its process has died. */
export class TypeChecker {
  #api: API | undefined;
  #base: Snapshot | undefined;
  readonly #isStrict: boolean;

  /** A script is read without `strictNullChecks`, under which a variable that starts as `null` has no members. */
  constructor(isStrict = false) {
    this.#isStrict = isStrict;
  }

  /** Starts the process and loads the libraries, if that has not happened yet. */
  warm(): Snapshot {
    if (this.#base !== undefined) return this.#base;
    const files: [string, string][] = [...libraryFiles(), [TOOLS, ""], [SCRIPT, ""]];
    const { API, createFileSystem, ScriptTarget } = typescript();
    this.#api = new API({ cwd: import.meta.dirname });
    this.#base = this.#api.createSnapshot({
      fileSystem: createFileSystem(files),
      createPrograms: [
        {
          rootFiles: files.map(([path]) => path),
          compilerOptions: {
            noLib: true,
            types: [],
            strict: false,
            strictNullChecks: this.#isStrict,
            target: ScriptTarget.ESNext,
          },
        },
      ],
    });
    return this.#base;
  }

  /** What TypeScript finds in a script: faults of type, or all, syntax included. */
  diagnose(script: string, declarations: string, kinds: "types" | "all" = "types"): readonly Diagnostic[] {
    const fileSystem = typescript().createFileSystemLayer([
      [TOOLS, wellFormed(declarations)],
      [SCRIPT, wellFormed(script)],
    ]);
    const snapshot = this.warm().update({ fileSystem, ensurePrograms: true });
    try {
      const program = snapshot.getProjects()[0]?.program;
      if (program === undefined) throw new Error("TypeScript made no program.");
      if (kinds === "types") return program.getSemanticDiagnostics(SCRIPT);
      return [...program.getSyntacticDiagnostics(SCRIPT), ...program.getSemanticDiagnostics(SCRIPT)];
    } finally {
      snapshot.dispose();
    }
  }

  /** The members that a script reads and TypeScript does not find, by the offset of their names. */
  missingMembers(script: string, declarations: string): Map<number, MissingMember> {
    const missing = new Map<number, MissingMember>();
    for (const diagnostic of this.diagnose(script, declarations)) {
      const member = missingMemberIn(diagnostic);
      if (member !== undefined) missing.set(diagnostic.pos, member);
    }
    return missing;
  }

  close(): void {
    this.#api?.close();
    this.#api = this.#base = undefined;
  }
}
