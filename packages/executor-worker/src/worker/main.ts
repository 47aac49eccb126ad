import { parentPort, workerData } from "node:worker_threads";
import { readImage } from "../engine/heap.js";
import { Vm } from "../engine/vm.js";
import { type Command, type Report, Signals, type WorkerSetup } from "../protocol.js";
import { Run, type Workplace } from "./run.js";

if (parentPort === null) throw new Error("This module runs only as a worker thread.");
const port = parentPort;
// The pool is the only sender.
const setup = workerData as WorkerSetup;
const image = readImage(setup.image);

let reports: Report[] = [];
let spare: Vm | undefined = new Vm(setup.module, image);
let run: Run | undefined;

const workplace: Workplace = {
  engine: setup.engine,
  image,
  imageBytes: spare.allocatedBytes(),
  signals: new Signals(setup.signals),
  report: (report) => void reports.push(report),
  flush() {
    if (reports.length === 0) return;
    const last = reports.at(-1);
    port.postMessage(reports, last?.type === "parked" ? [last.parked.heap.buffer] : []);
    reports = [];
  },
};

function takeVm(): Vm {
  const vm = spare ?? new Vm(setup.module, image);
  spare = undefined;
  return vm;
}

function obey(command: Command): Report | undefined {
  switch (command.type) {
    case "start":
      run = Run.create(workplace, takeVm(), command.job);
      return run.start(command.job);
    case "answer":
      if (command.parked !== undefined) run = Run.resume(workplace, takeVm(), command.parked);
      return run?.answer(command.answers);
    case "park":
      return run && { type: "parked", parked: run.park() };
    case "drop":
      return undefined;
  }
}

port.on("message", (command: Command) => {
  const reply = obey(command);
  if (reply !== undefined) workplace.report(reply);
  workplace.flush();
  if (reply?.type === "waiting") return;
  run = undefined;
  // The next instance is made while the host is busy with this reply.
  spare ??= new Vm(setup.module, image);
});
workplace.report({ type: "ready" });
workplace.flush();
