// One script repairs a copy of ./project inside bubblewrap, and then takes the repair back.
// Run it with: node main.mjs [bubblewrap | none]
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openTypecall } from "typecall";

const script = `
  const { workspace } = tools;
  const passes = async () => (await workspace.exec({ command: "npm test" })).success;

  const install = await workspace.install({});
  if (!install.success) throw new Error(install.output);
  const { id } = await workspace.checkpoint({});
  const before = await passes();

  const { locations } = await workspace.definition({ path: "test/check-total.js", symbol: "total" });
  const { path, line } = locations[0];
  await workspace.edit({ path, oldText: "price + quantity", newText: "price * quantity" });
  const repaired = await passes();
  console.log((await workspace.diff({})).patch);

  await workspace.rollback({ id });
  return { found: path + ":" + line, before, repaired, rolledBack: await passes() };
`;

const folder = mkdtempSync(join(tmpdir(), "typecall-example-"));
const root = join(folder, "project");
cpSync(new URL("project", import.meta.url), root, { recursive: true });
const isolation = process.argv[2] === "none" ? "none" : "bubblewrap";
const typecall = await openTypecall({ workspace: { root, isolation } }, { home: join(folder, "state") });
try {
  const { value, error, logs, activity = [] } = await typecall.run(script);
  console.log([...activity, ...logs].join("\n"), value ?? error);
  assert.deepEqual(value, { found: "lib/total.js:3", before: false, repaired: true, rolledBack: false });
} finally {
  await typecall.close();
  rmSync(folder, { recursive: true });
}
