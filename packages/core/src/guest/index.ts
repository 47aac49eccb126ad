export type { Guest, GuestHost, GuestOutcome } from "./host.js";
export { installGuest } from "./install.js";
