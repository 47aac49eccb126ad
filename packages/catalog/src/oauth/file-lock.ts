// A bundler keeps a CommonJS package's named exports for a static import only, so this module is what loads lazily.
export { lock } from "proper-lockfile";
