export { describeToolSource } from "./tool-source.js";
