export { describeCompiler } from "./compiler.js";
export { describeToolSource } from "./tool-source.js";
