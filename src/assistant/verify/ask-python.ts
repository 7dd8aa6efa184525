import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellWords } from "../../text/shell-word.js";
import { removeFolder } from "../../workspace/disk.js";
import { runInProject } from "../../workspace/project-sandbox.js";
import { sandboxAvailable } from "../../workspace/sandbox.js";
import { projectPython } from "../../workspace/virtualenv.js";

/** The build copies this folder beside its chunks. */
const SCRIPTS = fileURLToPath(new URL("./python", import.meta.url));
const SECONDS = 30;
const MAX_ANSWER_CHARS = 20_000_000;

/**
 * Runs one of the scripts in `python/`. In the sandbox the project's interpreter runs it. Without one, nothing of
 * the project's may run, so the system's interpreter does, in an empty folder and with no site-packages.
 */
export async function askPython<Answer>(
  root: string,
  script: string,
  request: object,
  signal?: AbortSignal,
): Promise<Answer | undefined> {
  const folder = mkdtempSync(join(tmpdir(), "forge-python-"));
  try {
    const seesPackages = sandboxAvailable();
    const file = join(folder, "request.json");
    writeFileSync(file, JSON.stringify({ ...request, root, seesPackages }));
    const python = seesPackages ? projectPython(root) : "python3 -I -S";
    const { output } = await runInProject(
      `${python} -B ${shellWords(join(SCRIPTS, "main.py"), script, file)}`,
      {
        root: seesPackages ? root : folder,
        readOnly: true,
        shown: [SCRIPTS, folder],
        seconds: SECONDS,
        maxOutputChars: MAX_ANSWER_CHARS,
        signal,
      },
    );
    const answer = /^forge-answer (\[.*\])$/m.exec(output)?.[1];
    return answer === undefined ? undefined : (JSON.parse(answer) as Answer);
  } finally {
    removeFolder(folder);
  }
}
