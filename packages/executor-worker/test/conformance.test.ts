import { describeExecutor } from "@typecall/core/testing";
import { createWorkerExecutor } from "@typecall/executor-worker";

describeExecutor(() => createWorkerExecutor());
