import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { entriesOf } from "../disk.js";

/**
 * Python trusts a cached file while its source keeps its size and the second of its last change. So a source that
 * changed after it was compiled, without moving to a later second, may be run as it was before.
 */
export function mayHoldStaleBytecode(folder: string): boolean {
  return entriesOf(folder).some(({ name }) => {
    const compiled = statSync(join(folder, name), { throwIfNoEntry: false });
    const source = statSync(join(dirname(folder), `${name.split(".")[0]}.py`), { throwIfNoEntry: false });
    if (!compiled || !source) return false;
    return source.ctimeMs >= compiled.mtimeMs && Math.floor(source.mtimeMs / 1000) * 1000 <= compiled.mtimeMs;
  });
}
