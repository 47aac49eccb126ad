import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A way to the database at `url` that breaks. `fate` sees what the client sends, and may lose that request, or let
 * the server act on it and lose the answer.
 */
export async function flakyLink(url: string, fate: (sent: string) => "request" | "answer" | undefined) {
  const address = new URL(url);
  const port = Number(address.port);
  const link = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    let losesAnswer = false;
    const cut = () => {
      client.destroy();
      server.destroy();
    };
    for (const socket of [client, server]) socket.on("error", cut).on("close", cut);
    client.on("data", (chunk) => {
      const lost = fate(chunk.toString("latin1"));
      losesAnswer ||= lost === "answer";
      if (lost === "request") cut();
      else server.write(chunk);
    });
    server.on("data", (chunk) => (losesAnswer ? cut() : client.write(chunk)));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void link.close());
  await once(link, "listening");
  address.port = String((link.address() as { port: number }).port);
  return address.href;
}

/** Loses the answer to one commit, and the next commit itself, of every three. */
export function losingCommits() {
  const fates = ["answer", "request", undefined] as const;
  let commits = 0;
  return (sent: string) => (sent.endsWith("commit\0") ? fates[commits++ % 3] : undefined);
}
