import { chmod, constants, copyFile, mkdir, open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { addGatewayEntry, type ClientName, type Launch, readConfigText } from "@typecall/catalog";

/** What became of a client's file. */
export interface Installation {
  readonly changed: boolean;
  /** A copy of the file as it was, if there was one. */
  readonly backup?: string;
}

async function replaceFile(path: string, text: string, mode: number): Promise<void> {
  const temporary = `${path}.${process.pid}.tmp`;
  const file = await open(temporary, "wx", 0o600);
  try {
    await file.writeFile(text);
    await file.sync();
    await file.close();
    await chmod(temporary, mode);
    await rename(temporary, path);
  } finally {
    await file.close();
    await rm(temporary, { force: true });
  }
}

/** Adds the gateway's entry to a client's file, keeping its comments, its mode and a backup beside it. */
export async function installEntry(client: ClientName, launch: Launch, path: string): Promise<Installation> {
  // A link, as in a dotfiles repository, must stay a link.
  const target = await realpath(path).catch(() => undefined);
  const before = target === undefined ? "" : await readConfigText(target);
  const after = await addGatewayEntry(client, launch, before, path);
  if (after === before) return { changed: false };
  if (target === undefined) {
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, after, 0o600);
    return { changed: true };
  }
  const backup = `${path}.${new Date().toISOString().replace(/\D/g, "")}.bak`;
  await copyFile(target, backup, constants.COPYFILE_EXCL);
  await replaceFile(target, after, (await stat(target)).mode & 0o777);
  return { changed: true, backup };
}
