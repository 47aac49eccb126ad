import { defineConfig } from "vitest/config";

// These files do not end in .test.ts, so the ordinary test command passes them by.
export default defineConfig({ test: { include: ["*.client.ts"], testTimeout: 180_000 } });
