/** Takes one line for whoever operates the relay. It must not throw. */
export type Log = (level: "info" | "warn" | "error", message: string) => void;
