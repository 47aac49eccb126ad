// The build runs this, so that the published schema is the one that the config is checked against.
import { writeFile } from "node:fs/promises";
import { CONFIG_SCHEMA } from "../config/schema.js";

const schema = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "typecall.json",
  allowComments: true,
  allowTrailingCommas: true,
  ...CONFIG_SCHEMA,
};
await writeFile(new URL("../schema.json", import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
