/** The job, as a user would put it to a model. */
export const TASK = "Total the paid orders by region, and remember the result.";

/** A script that does the job. */
export const CORRECTED = `const found = await tools.files.search_files({ path: ".", pattern: "*.json" });
const orders = await std.map(found.content.split("\\n"), async (path) => {
  const file = await tools.files.read_text_file({ path });
  return JSON.parse(file.content);
});

const cents: Record<string, number> = {};
for (const { region, items } of orders.filter((o) => o.status === "paid")) {
  for (const item of items) {
    cents[region] = (cents[region] ?? 0) + item.cents * item.quantity;
  }
}
const totals = Object.keys(cents).sort()
  .map((region) => \`\${region} $\${(cents[region] / 100).toFixed(2)}\`);

await tools.memory.create_entities({
  entities: [{ name: "Revenue", entityType: "report", observations: totals }],
});
return totals;`;

/** The same with one argument misspelt, in the call that comes last. */
export const MISTAKEN: string = CORRECTED.replace("entityType", "entityTpye");
