import { messageOf } from "@typecall/core";
import type { Message, Request } from "./protocol.js";
import { Service } from "./service.js";

const WARM_UP_DELAY_MS = 50;
const WARM_UP_SCRIPT = `const rows: { id: number }[] = await tools.a.b({ id: 1, tags: ["x"] });
for (const { id } of rows.filter((row) => row.id > 1)) console.log(\`\${new Date(id).getUTCDay()}\`);`;

const service = new Service();

function send(message: Message): void {
  // The parent may have gone, and then this process is about to end too.
  process.send?.(message, () => {});
}

function warmUp(): void {
  const script = { id: 0, source: WARM_UP_SCRIPT, session: undefined };
  const tool = {
    server: "a",
    name: "b",
    inputSchema: { type: "object", properties: { id: { type: "number" }, tags: {} } },
  };
  try {
    service.answer({ kind: "prepare", script });
    // It names no servers, which would replace those that the parent counts on.
    service.answer({ kind: "check", script, lists: [["a", 0, [tool]]] });
  } catch {
    // The first check that needs TypeScript starts it again, and reports why it cannot.
    service.checker.close();
  }
}

// Warming up waits for a pause, since most requests need nothing that it provides.
let warming: NodeJS.Timeout | undefined = setTimeout(() => {
  warming = undefined;
  warmUp();
}, WARM_UP_DELAY_MS);
// Only the parent writes to this channel, with the same protocol module.
process.on("message", (request: Request) => {
  warming?.refresh();
  try {
    send({ reply: service.answer(request) });
  } catch (error) {
    send({ failure: messageOf(error) });
  }
});
process.on("disconnect", () => {
  clearTimeout(warming);
  service.checker.close();
  service.nodeChecker.close();
});
send("ready");
