export { createWorkerExecutor, type WorkerExecutorOptions } from "./executor.js";
