import { createCompiler } from "@typecall/compiler";
import { describeCompiler } from "@typecall/core/testing";

describeCompiler(createCompiler);
