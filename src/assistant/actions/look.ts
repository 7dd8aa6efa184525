import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { ToolCall } from "../../agent/model.js";
import { excerpt } from "../../text/excerpt.js";
import { maskSecrets } from "../../text/secrets.js";
import { MemoryWorkspace } from "../../workspace/memory-workspace.js";
import { ToolError, type ToolResult } from "../../workspace/tool.js";
import { readTool } from "../../workspace/tools/read.js";
import { listFiles, searchCode } from "../search/search-code.js";
import { searchDocs } from "../search/search-docs.js";
import type { Gate, Propose } from "./gate.js";
import { judgeCall, type Project, realPath } from "./project.js";
import { Refusal } from "./proposal.js";

const MAX_MENTIONS = 20;

/** A read, a search or a listing. It is tier 1, unless the settings make it stricter. */
export async function look(
  project: Project,
  gate: Gate,
  call: ToolCall,
  signal: AbortSignal,
): Promise<ToolResult> {
  const command = `${call.tool} ${JSON.stringify(call.input)}`;
  const propose: Propose = async () => ({
    subject: { kind: "command", command },
    title: excerpt(command, 80),
    decision: judgeCall(project, call),
    paths: [],
    warnings: [],
    basis: null,
    run: async () => ({ result: await run(project, call, signal), done: { summary: "", paths: [] } }),
  });
  return judgeCall(project, call).tier === 1 ? run(project, call, signal) : gate.pass(call, propose, signal);
}

async function run(project: Project, { tool, input }: ToolCall, signal: AbortSignal): Promise<ToolResult> {
  const { root, files } = project;
  const { query = "", pattern = "", path, ...window } = input as Record<string, string | undefined>;
  if (tool === "read_file") return readFile(project, path ?? "", window, signal);
  if (tool === "list_files") return { output: listFiles(root, pattern) };
  if (tool === "search_docs") return { output: (await searchDocs(root, query, signal)).output };
  const unsaved = new Map<string, string>();
  for (const it of await files.unsaved()) unsaved.set(it, (await files.read(it))?.text ?? "");
  return { output: (await searchCode(root, query, signal, { within: path ?? undefined, unsaved })).output };
}

async function readFile(
  project: Project,
  written: string,
  window: object,
  signal: AbortSignal,
): Promise<ToolResult> {
  const path = realPath(project, written);
  const file = await project.files.read(path);
  if (file === undefined)
    throw new ToolError(`${path} does not exist. Find the right path with search_code.`);
  if (file.text === undefined) throw new ToolError(`${path} is a binary file.`);
  // Masked whole, as a key that the window cuts would no longer be recognised.
  const workspace = new MemoryWorkspace(new Map([[path, maskSecrets(file.text)]]));
  return readTool(workspace).run({ file_path: path, ...window }, signal);
}

/** Attaches each file or folder that a message names as `@path` or `@"a path"`. `@types/node` names none, and is passed over. */
export async function attachMentions(project: Project, message: string, signal: AbortSignal): Promise<void> {
  const { root, log } = project;
  const words = [...message.matchAll(/(?<![^\s(])@(?:"([^"\n]+)"|(\S+))/g)].map(
    ([, quoted, bare]) => quoted ?? bare ?? "",
  );
  for (const word of [...new Set(words)].slice(0, MAX_MENTIONS)) {
    const path = [word, word.replace(/(?:['’]s)?[.,;:!?)]*$/, "")].find(
      (it) => it !== "" && existsSync(resolve(root, it)),
    );
    if (path === undefined) continue;
    try {
      const isFolder = statSync(resolve(root, path)).isDirectory();
      const call = isFolder
        ? { tool: "list_files", input: { pattern: realPath(project, path) } }
        : { tool: "read_file", input: { path } };
      // Naming a file is the user's own word, so only what is off stays closed.
      judgeCall(project, call);
      const { output } = await run(project, { id: "", ...call }, signal);
      log.emit({ type: "context", path, text: output.replace(/^\d+\t/gm, "") });
    } catch (error) {
      if (!(error instanceof ToolError || error instanceof Refusal)) throw error;
      log.emit({ type: "notice", text: `@${excerpt(path)} was not attached. ${error.message}` });
    }
  }
}
