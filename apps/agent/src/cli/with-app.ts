import { type App, type AppOptions, openApp } from "typecall/app";
import { Screen } from "../terminal/screen.js";
import type { Request } from "./parse.js";

/** Opens Typecall on the command's config for `work`, and closes it afterwards. */
export async function withApp(
  { options }: Request,
  work: (app: App) => Promise<number>,
  more?: AppOptions,
): Promise<number> {
  const app = await openApp(options.config, more);
  try {
    for (const warning of app.typecall.warnings)
      new Screen(process.stderr).line(`Warning: ${warning}`, "yellow");
    return await work(app);
  } finally {
    await app.typecall.close();
  }
}
