export { createEditor, type Editor, type Suggestion, type Suggestions } from "./editor.js";
