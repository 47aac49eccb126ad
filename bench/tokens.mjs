// The tokens that a model reads and writes in five tasks, calling two real servers directly and through Typecall.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { connect, createProject } from "./stage/project.mjs";
import { TASKS } from "./tokens/tasks.mjs";

/** @import { Project } from "./stage/project.mjs" */
/** @import { Task, Turn } from "./tokens/tasks.mjs" */

const { values } = parseArgs({ options: { json: { type: "boolean" }, verbose: { type: "boolean" } } });
/** @type {{ countTokens: (text: string) => number }} */
const { countTokens } = createRequire(new URL("../apps/typecall/package.json", import.meta.url))(
  "gpt-tokenizer/encoding/o200k_base",
);

/**
 * A conversation with some servers, which counts what passes.
 *
 * @param {Task} task
 * @param {Project} project
 * @param {import("./stage/project.mjs").Command[]} commands
 */
async function converse(task, project, commands) {
  /** @type {(text: string) => number} */
  const count = (text) => {
    if (values.verbose) console.error(text);
    return countTokens(text.replaceAll(project.path(), "/project"));
  };
  const servers = await Promise.all(commands.map(connect));
  const lists = await Promise.all(
    servers.map(async (server) => ({ server, ...(await server.client.listTools()) })),
  );
  const tools = lists.flatMap((list) => list.tools.map((tool) => ({ ...tool, server: list.server })));
  const prompt = [
    ...servers.map(({ client }) => client.getInstructions() ?? ""),
    ...tools.map(({ name, description, inputSchema }) => JSON.stringify({ name, description, inputSchema })),
    task.request,
  ].join("\n");
  const read = count(prompt);
  const tally = { requests: 1, prompt: read, read, written: 0, readInAllRequests: read };
  /** @type {unknown} */
  let value;
  /** @type {Turn} */
  async function turn(...calls) {
    const texts = [];
    for (const [name, args] of calls) {
      const reply = await tools.find((tool) => tool.name === name)?.server.call(name, args);
      assert(reply && !reply.isError, `${task.title}: ${name} failed. ${reply?.text}`);
      tally.written += count(JSON.stringify({ name, arguments: args }));
      tally.read += count(reply.text);
      value = reply.result?.value;
      texts.push(reply.text);
    }
    tally.requests++;
    tally.readInAllRequests += tally.read + tally.written;
    return texts;
  }
  return {
    prompt,
    tally,
    turn,
    value: () => value,
    close: () => Promise.all(servers.map(({ client }) => client.close())),
  };
}

/** @typedef {Awaited<ReturnType<typeof converse>>} Conversation */

/** Writes each script, after a search for any tool whose signature has not been shown. @type {(task: Task, talk: Conversation) => Promise<unknown>} */
async function withScripts({ scripts }, { prompt, turn, value }) {
  let seen = prompt;
  for (const code of scripts) {
    const unseen = Array.from(code.matchAll(/tools\.\w+\.(\w+)/g), ([, name]) => name).filter(
      (name) => !seen.includes(`${name}(`),
    );
    if (unseen.length > 0)
      seen += (await turn(["search", { query: unseen.join(" ").replaceAll("_", " ") }])).join("");
    assert(
      unseen.every((name) => seen.includes(`${name}(`)),
      `Search did not find ${unseen.join(", ")}.`,
    );
    await turn(["execute", { code }]);
  }
  return value();
}

/** @type {(task: Task, way: "direct" | "typecall") => Promise<Conversation["tally"]>} */
async function perform(task, way) {
  const project = createProject();
  for (const [name, content] of Object.entries(task.files)) project.write(`files/${name}`, content);
  const { servers } = project;
  const commands =
    way === "direct"
      ? Object.values(servers)
      : [await project.configure({ mcpServers: servers, policy: { allow: ["*"] } })];
  const talk = await converse(task, project, commands);
  try {
    const answer = await (way === "direct" ? task.direct(talk.turn) : withScripts(task, talk));
    assert.deepEqual(
      task.effect ? task.effect(project.path) : answer,
      task.expected,
      `${task.title}, ${way}`,
    );
    return talk.tally;
  } finally {
    await talk.close();
    project.remove();
  }
}

const results = [];
for (const task of TASKS)
  results.push({
    task: task.title,
    direct: await perform(task, "direct"),
    typecall: await perform(task, "typecall"),
  });

if (values.json) console.log(JSON.stringify(results, null, 2));
else
  console.table(
    results.flatMap(({ task, ...ways }) =>
      Object.entries(ways).map(([way, tally]) => ({ task, way, ...tally })),
    ),
  );
