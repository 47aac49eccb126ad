const order = (id, customerId, status, total, day, items, more) => ({
  id,
  customerId,
  status,
  total,
  createdAt: `2025-03-${day}T10:00:00Z`,
  items: items.map(([sku, quantity, price]) => ({ sku, quantity, price })),
  tags: [],
  shipping: null,
  ...more,
});
const issue = (number, title, state, priority, labels, login) => ({
  number,
  title,
  state,
  priority,
  labels,
  assignee: login ? { login } : null,
  created_at: `2025-02-1${number}T09:00:00Z`,
});

/** Fresh records for the invented servers. */
export function createData() {
  return {
    orders: [
      order(
        "o1",
        "c1",
        "open",
        120,
        "01",
        [
          ["MUG", 2, 10],
          ["LAMP", 1, 100],
        ],
        { note: "Gift wrap" },
      ),
      order("o2", "c2", "shipped", 30, "02", [["MUG", 3, 10]], {
        shipping: { carrier: "post", tracking: "T2" },
      }),
      order("o3", "c1", "paid", 200, "05", [["LAMP", 2, 100]], { tags: ["vip"] }),
      order("o4", "c2", "open", 7.5, "09", [["PEN", 3, 2.5]]),
      order("o5", "c1", "cancelled", 10, "12", [["MUG", 1, 10]]),
    ],
    customers: [
      {
        id: "c1",
        name: "Customer One",
        email: "one@example.com",
        tier: "gold",
        address: { city: "Northtown", country: "DE" },
      },
      { id: "c2", name: "Customer Two", email: "two@example.org", tier: "basic" },
    ],
    products: [
      { sku: "MUG", title: "Mug", price: 10, stock: 40 },
      { sku: "LAMP", title: "Lamp", price: 100, stock: 2 },
      { sku: "PEN", title: "Pen", price: 2.5, stock: 0 },
    ],
    issues: [
      issue(1, "Crash on login", "open", "high", ["bug"], "dev1"),
      issue(2, "Add dark mode", "open", "low", ["feature", "ui"]),
      issue(3, "Order o2 charged twice", "closed", "urgent", ["bug", "billing"], "dev2"),
      issue(4, "Slow search", "open", "medium", [], "dev1"),
    ],
    files: new Map([
      ["notes.md", "# Notes\n- [ ] Order mugs\n- [x] Fix login\nSee https://example.com/docs?page=2\n"],
      ["config.json", '{"name":"store","version":"1.2.3","flags":{"beta":true}}'],
      ["stock.csv", "sku,count\nMUG,35\nLAMP,6\nPEN,0\n"],
      ["app.log", "10:00 INFO started\n10:05 ERROR timeout after 300ms\n10:09 ERROR refused after 20ms\n"],
    ]),
    events: [
      {
        id: "e1",
        title: "Standup",
        start: "2025-03-10T09:00:00Z",
        end: "2025-03-10T09:15:00Z",
        attendees: [{ email: "one@example.com", response: "yes" }],
      },
      {
        id: "e2",
        title: "Planning",
        start: "2025-03-10T13:00:00Z",
        end: "2025-03-10T14:30:00Z",
        location: "Room 2",
        attendees: [{ email: "two@example.org", response: "no" }],
      },
    ],
    messages: [
      {
        ts: "1741600000.1",
        user: "dev1",
        text: "Looking at #1 now",
        reactions: [{ name: "eyes", count: 2 }],
      },
      { ts: "1741600300.2", user: "dev2", text: "Deployed the fix for #3" },
    ],
    users: [
      { id: 1, email: "one@example.com", plan: "pro", credits: 12 },
      { id: 2, email: "two@example.org", plan: "free", credits: null },
    ],
  };
}
