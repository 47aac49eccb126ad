export { describeCompiler } from "./compiler.js";
export { describeExecutor, type ExecutorSuiteOptions } from "./executor.js";
export { describeJournal } from "./journal.js";
export { describeToolSource } from "./tool-source.js";
