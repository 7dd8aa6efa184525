import { existsSync } from "node:fs";
import { join } from "node:path";
import { testRunners } from "../../workspace/test-runners/find.js";
import type { TestRunner } from "../../workspace/test-runners/runner.js";
import { projectPython } from "../../workspace/virtualenv.js";
import { projectFiles, readText } from "../files/listing.js";

export function findChecks(root: string): TestRunner[] {
  return testRunners({
    files: projectFiles(root),
    has: (path) => existsSync(join(root, path)),
    read: (path) => readText(root, path) ?? "",
    python: projectPython(root),
  });
}
