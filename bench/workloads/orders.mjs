/** @import { Workload } from "../harness/types.mjs" */

const STATUSES = ["open", "paid", "shipped", "returned"];
const CUSTOMERS = 500;
const string = { type: "string" };
const number = { type: "number" };
const properties = { id: number, customer: string, status: string, cents: number, note: string };
const order = { type: "object", properties, required: Object.keys(properties) };

/** @param {number} bytes The size of their JSON. */
function makeOrders(bytes) {
  const orders = [];
  for (let id = 0, size = 0; size < bytes; id++) {
    const made = {
      id,
      customer: `customer-${(id * 7919) % CUSTOMERS}`,
      status: STATUSES[(id % 7) % STATUSES.length],
      cents: (id * 104_729) % 50_000,
      note: `Parcel ${id}, to be left at the door`,
    };
    orders.push(made);
    size += JSON.stringify(made).length + 1;
  }
  return orders;
}

/**
 * One call with a large result, which the script groups and sorts.
 *
 * @param {number} bytes
 * @returns {Workload}
 */
export function orders(bytes) {
  const all = makeOrders(bytes);
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const { customer, status, cents } of all)
    if (status !== "returned") totals.set(customer, (totals.get(customer) ?? 0) + cents);
  const best = [...totals].sort((a, b) => b[1] - a[1]).slice(0, 5);
  return {
    tools: [
      {
        server: "shop",
        name: "list_orders",
        inputSchema: { type: "object", properties: {} },
        outputSchema: {
          type: "object",
          properties: { orders: { type: "array", items: order } },
          required: ["orders"],
        },
        annotations: { readOnlyHint: true },
        handler: () => ({ orders: all }),
      },
    ],
    calls: 1,
    script: (seed) => ({
      source: `const { orders } = await tools.shop.list_orders({});
const totals = new Map();
for (const order of orders) {
  if (order.status !== "returned") totals.set(order.customer, (totals.get(order.customer) ?? 0) + order.cents);
}
const best = [...totals].sort((a, b) => b[1] - a[1]).slice(0, 5);
return best.map(([customer, cents]) => ({ customer, cents: cents + ${seed} }));`,
      expected: best.map(([customer, cents]) => ({ customer, cents: cents + seed })),
    }),
  };
}
