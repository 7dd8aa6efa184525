import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname, resolve } from "node:path";

const PLAIN: Readonly<Record<string, string>> = {
  EROFS: "the disk is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
};

/** Names a full or read-only disk wherever a message quotes one of Node's errors about it. */
export function explainDiskFault(message: string): string {
  return message.replace(
    /\b(ENOENT|EROFS|ENOSPC|EDQUOT): [a-z -]+, (\w+)(?: '([^\n]*?)'(?!\w))?/g,
    (quoted, given: string, call: string, path?: string) => {
      // Making nested folders reports ENOENT, whatever stopped it.
      const code = given === "ENOENT" && call === "mkdir" && path ? whyUnwritable(path) : given;
      return code in PLAIN ? `${code}: ${PLAIN[code]}${path ? ` at ${path}` : ""}` : quoted;
    },
  );
}

function whyUnwritable(path: string): string {
  let folder = resolve(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    return statfsSync(folder).bavail === 0 ? "ENOSPC" : "";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code ?? "";
  }
}
