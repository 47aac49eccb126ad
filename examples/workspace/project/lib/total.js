import { format } from "cents";

export function total(lines) {
  return format(lines.reduce((sum, { price, quantity }) => sum + price + quantity, 0));
}
