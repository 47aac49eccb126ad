import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startTemporal } from "./temporal-server.mjs";

/** Every test shares one bundle of the workflow, since making it takes seconds. */
export const CACHE = fileURLToPath(new URL("../node_modules/.cache/temporal", import.meta.url));

/** One server for all of a file's tests. Call it at the top of the file, and use it inside tests and hooks. */
export function useTemporal() {
  const temporal = {} as Awaited<ReturnType<typeof startTemporal>>;
  beforeAll(async () => void Object.assign(temporal, await startTemporal()));
  afterAll(() => temporal.close?.());
  return temporal;
}

/** A way to `address` that can be cut and mended. */
export async function startCable(address: string, listen = createServer) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = listen((near: Socket) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(address.split(":")[1]), "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay());
      from.on("error", () => {}).on("close", () => sockets.delete(from) && to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => {
    cut();
    server.close();
  });
  return { address: `127.0.0.1:${server.address().port}`, cut, mend: () => void (isCut = false) };
}
