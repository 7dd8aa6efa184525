import { cpSync } from "node:fs";
import { relative } from "node:path";
import { putFile } from "../../curriculum/restore.js";
import { isExecutable, type Variant } from "../../curriculum/variant.js";
import { DiskWorkspace } from "../../workspace/disk-workspace.js";
import { sandboxMovesPaths } from "../../workspace/sandbox.js";
import { baseFolder } from "./base.js";
import { installedFor } from "./install.js";

export { layDependencies } from "./install.js";

/** A workspace with the task's base and files, and the dependencies that are yet to be laid into it. */
export async function projectWorkspace(
  variant: Variant,
  { signal, copyDependencies }: { signal?: AbortSignal; copyDependencies?: boolean },
) {
  const base = variant.base && (await baseFolder(variant.id, variant.base, signal));
  const create = () => {
    const workspace = DiskWorkspace.create(new Map());
    if (base) {
      const filter = (path: string) => !variant.dropsFromBase?.(relative(base, path));
      cpSync(base, workspace.directory, { recursive: true, verbatimSymlinks: true, filter });
    }
    for (const [path, content] of variant.files)
      putFile(workspace.directory, path, content, isExecutable(variant, path, content));
    return workspace;
  };
  const workspace = create();
  try {
    const installed = variant.dependencies && (await installedFor(variant, workspace, create, signal));
    const mounted = sandboxMovesPaths() && !copyDependencies;
    return { workspace, dependencies: installed && { ...installed, mounted } };
  } catch (error) {
    workspace.dispose();
    throw error;
  }
}
