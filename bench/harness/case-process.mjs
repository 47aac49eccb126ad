// Measures one case in a process of its own, so that no case inherits another's heap or compiled code.
import { measure } from "./measure.mjs";

const [name = "", rounds] = process.argv.slice(2);
const { default: benchCase } = await import(new URL(`../cases/${name}.mjs`, import.meta.url).href);
const result = await measure(name, { ...benchCase, ...(rounds && { rounds: Number(rounds) }) });
// A peer may leave threads behind.
if (process.send) process.send(result, () => process.exit(0));
else process.stdout.write(`${JSON.stringify(result, null, 2)}\n`, () => process.exit(0));
