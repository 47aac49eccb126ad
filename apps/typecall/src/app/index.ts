export { askPerson, describeWaiting } from "../cli/approval.js";
export { askForTool } from "../cli/elicitation.js";
export { type Ask, findTerminal } from "../cli/terminal.js";
export { counted, gist, harmless, shellWord } from "../cli/text.js";
export type { Database } from "../store/open.js";
export { type App, type AppOptions, openApp } from "./open-app.js";
