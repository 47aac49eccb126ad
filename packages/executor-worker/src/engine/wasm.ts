import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** A compiled WebAssembly module, which threads can share. */
export type WasmModule = object;

/** The part of quickjs-wasi's C interface that is used here. A value is a pointer that its holder frees. */
export interface QuickJsExports {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): number };
  readonly __stack_pointer: { value: number };
  _initialize(): void;
  wasm_malloc(bytes: number): number;
  wasm_free(pointer: number): void;
  qjs_init(): number;
  qjs_set_interrupt_handler(on: number): void;
  qjs_set_promise_rejection_handler(on: number): void;
  qjs_set_memory_limit(bytes: number): void;
  qjs_set_max_stack_size(bytes: number): void;
  qjs_get_allocated_size(): number;
  qjs_run_gc(): void;
  qjs_get_gc_threshold(): number;
  qjs_set_gc_threshold(bytes: number): void;
  qjs_eval(code: number, length: number, file: number, flags: number): number;
  qjs_compile(code: number, length: number, file: number, flags: number, strip: number, size: number): number;
  qjs_eval_bytecode(bytes: number, length: number): number;
  qjs_call(fn: number, self: number, count: number, args: number): number;
  qjs_new_host_function(name: number, length: number, arity: number): number;
  qjs_new_string(text: number, length: number): number;
  qjs_new_number(value: number): number;
  qjs_get_undefined(): number;
  qjs_get_global(): number;
  qjs_set_prop_string(object: number, name: number, value: number): number;
  qjs_get_prop_string(object: number, name: number): number;
  qjs_get_float64(value: number): number;
  qjs_get_string_len(value: number, length: number): number;
  qjs_free_cstring(text: number): void;
  qjs_free_value(value: number): void;
  qjs_is_string(value: number): number;
  qjs_is_number(value: number): number;
  qjs_is_exception(value: number): number;
  qjs_is_uncatchable_error(value: number): number;
  qjs_get_exception(): number;
  qjs_is_job_pending(): number;
  qjs_execute_pending_job(): number;
}

// TypeScript has these types only in its DOM library.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => WasmModule;
  Instance: new (module: WasmModule, imports: object) => { readonly exports: QuickJsExports };
};

/** The bytes of QuickJS. */
export function readWasm(): Uint8Array {
  return readFileSync(createRequire(import.meta.url).resolve("quickjs-wasi/quickjs.wasm"));
}

export function compileWasm(bytes: Uint8Array): WasmModule {
  return new WebAssembly.Module(bytes);
}

export function instantiate(module: WasmModule, imports: object): QuickJsExports {
  return new WebAssembly.Instance(module, imports).exports;
}
