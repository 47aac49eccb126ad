/** One setting. The key is `section.name` or `section.subsection.name`, in lower case. */
export interface Setting {
  readonly key: string;
  readonly value: string;
}

const HEADER = /^\s*\[\s*([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\s*\]/;

/** Reads the settings of a config file that the user wrote. */
export function readSettings(text: string): Setting[] {
  const settings: Setting[] = [];
  let section = "";
  for (const line of text.replaceAll(/\\\r?\n/g, "").split("\n")) {
    const header = HEADER.exec(line);
    if (header) section = [header[1], header[2]].filter(Boolean).join(".");
    const [, name, raw = ""] =
      /^\s*([a-z][\w-]*)\s*=((?:"(?:[^"\\]|\\.)*"|\\.|[^#;"\\])*)/i.exec(line.slice(header?.[0].length)) ??
      [];
    if (name !== undefined) {
      settings.push({
        key: `${section}.${name}`.toLowerCase(),
        value: raw.trim().replaceAll(/\\(.)|"/g, "$1"),
      });
    }
  }
  return settings;
}

/** The settings that `git init` and `git clone` write. None names a program or another file. */
const INERT: Readonly<Record<string, RegExp>> = {
  core: /^(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf) = \w+$/i,
  extensions: /^(objectformat|refstorage) = \w+$/i,
  user: /^(name|email) = /i,
  remote: /^(url = (https?:\/\/|git@)\w|fetch = )/i,
  branch: /^(remote = [\w.-]+$|merge = refs\/)/i,
};

/** Keeps only lines that are plainly inert, so it does not matter how git would have read the others. */
export function inertConfig(text: string): string {
  let allowed: RegExp | undefined;
  const isKept = (line: string): boolean => {
    if (line === "") return true;
    if (line.trimStart().startsWith("[")) {
      const section = /^\[([a-z]+)(?: "[\w./-]+")?\]$/.exec(line)?.[1] ?? "";
      allowed = Object.hasOwn(INERT, section) ? INERT[section] : undefined;
      return allowed !== undefined;
    }
    return /^\t[^\\"\p{Cc}]*$/u.test(line) && allowed?.test(line.slice(1)) === true;
  };
  return text.split("\n").filter(isKept).join("\n");
}
