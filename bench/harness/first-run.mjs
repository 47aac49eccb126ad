// A whole program: it loads one engine, runs one script and prints the value.
import { sums } from "../workloads/sums.mjs";

const [name = "", seed] = process.argv.slice(2);
const { [name]: contender } = await import(new URL(`../contenders/${name}.mjs`, import.meta.url).href);
const { tools, script } = sums(1);
const engine = await (name === "typecall" ? contender() : contender)(tools);
process.stdout.write(JSON.stringify(await engine.run(script(Number(seed)).source)), () => process.exit(0));
