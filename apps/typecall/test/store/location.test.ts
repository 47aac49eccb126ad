import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeStore, expandStore } from "../../dist/store/location.js";
import { scratch } from "../cli/scratch.js";

const MARK = "hunter2";
const odd = fc.string({ unit: fc.constantFrom(..."/?#@:%&= \n\\$[]é1a".split("")), maxLength: 6 });

test("a password that is one variable may hold any character", () => {
  fc.assert(
    fc.property(odd, (start) => {
      const password = `${start}!${MARK}`;
      const url = expandStore("postgres://me:${PW}@db:5432/app", (text) =>
        text.replace("${PW}", () => password),
      );

      expect(decodeURIComponent(new URL(url).password)).toBe(password);
      expect(describeStore(url, "").name).toBe("postgres://me@db:5432/app");
    }),
    { seed: 1 },
  );
});

test("however a URL is miswritten, its password is in neither the store's name nor the error", () => {
  const forms = fc.constantFrom(
    "postgres://me:PW@db/app",
    " POSTGRESQL://me:PW@[::1]:5432/app?sslmode=verify-full",
    "postgres://db/app?password=PW",
    "postgres://me:PW/app",
    "postgres:/me:PW@db/app",
    "jdbc:postgresql://db/app?password=PW",
    "mysql://me:PW@db/app",
    "host=db password=PW",
  );
  fc.assert(
    fc.property(forms, odd, odd, (form, before, after) => {
      // With an @, what was meant as a password is the host of a URL that has no fault.
      fc.pre(!(form.endsWith("PW/app") && before.includes("@")));
      let shown;
      try {
        const written = form.replace("PW", () => before + MARK + after);
        shown = describeStore(
          expandStore(written, (text) => text),
          "",
        ).name;
      } catch (error) {
        shown = error.message;
      }
      expect(shown).not.toContain(MARK);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a config with a URL that cannot be read says how to write it", async () => {
  const { cli } = scratch({ "typecall.json": { store: `postgres://me:1/${MARK}@db/app` } });

  const { code, stderr } = await cli("runs");

  expect([code, stderr]).toEqual([2, expect.stringMatching(/typecall\.json:2:\d+: store: .*%2F/)]);
  expect(stderr).not.toContain(MARK);
});

test.each([[["copy-store", "old.db"]], [["runs", "--limit"]], [[]]])(
  "a URL that is out of place after %j is not repeated",
  async (words) => {
    const { code, stderr } = await scratch().cli(...words, `postgres://me:${MARK}@db/app`);

    expect([code, stderr]).toEqual([2, expect.stringContaining('"postgres://…"')]);
    expect(stderr).not.toContain(MARK);
  },
);

test("without pg, a PostgreSQL store says what to install", async () => {
  const open = `import { openPostgres } from "./store/postgres.js";
    await openPostgres("postgres://me:" + process.argv[2] + "@/app?host=" + process.cwd()).selectFrom("t").selectAll().execute();`;
  const { cwd, launch } = scratch({ "package.json": { type: "module" }, "open.js": open });
  const app = join(import.meta.dirname, "../..");
  cpSync(join(app, "dist/store"), join(cwd, "store"), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  for (const name of ["kysely", "@typecall"])
    symlinkSync(join(app, "node_modules", name), join(cwd, "node_modules", name), "junction");

  const { stderr } = await launch(process.execPath, ["open.js", MARK]).done;

  expect(stderr).toContain(
    "postgres://me@/app needs the package pg, which is not installed. Run `npm install pg`",
  );
  expect(stderr).not.toContain(MARK);
});
