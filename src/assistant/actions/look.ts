import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { ToolCall } from "../../agent/model.js";
import { excerpt } from "../../text/excerpt.js";
import { nearest } from "../../text/nearest.js";
import { maskSecrets } from "../../text/secrets.js";
import { MemoryWorkspace } from "../../workspace/memory-workspace.js";
import { ToolError, type ToolResult } from "../../workspace/tool.js";
import { readTool } from "../../workspace/tools/read.js";
import { projectFiles } from "../files/listing.js";
import { listFiles, searchCode } from "../search/search-code.js";
import { searchDocs } from "../search/search-docs.js";
import type { Gate, Propose } from "./gate.js";
import { judgeCall, type Project, realPath } from "./project.js";
import { Refusal } from "./proposal.js";

const MAX_MENTIONS = 20;

type Texts = ReadonlyMap<string, string>;

/** A read, a search or a listing, with `drafted` in place of those files. It is tier 1, unless the settings make it stricter. */
export async function look(
  project: Project,
  gate: Gate,
  call: ToolCall,
  signal: AbortSignal,
  drafted?: Texts,
): Promise<ToolResult> {
  const start = (): Promise<ToolResult> => run(project, call, signal, drafted);
  const command = `${call.tool} ${JSON.stringify(call.input)}`;
  const propose: Propose = async () => ({
    subject: { kind: "command", command },
    title: excerpt(command, 80),
    decision: judgeCall(project, call),
    paths: [],
    warnings: [],
    basis: null,
    run: async () => ({ result: await start(), done: { summary: "", paths: [] } }),
  });
  return judgeCall(project, call).tier === 1 ? start() : gate.pass(call, propose, signal);
}

async function run(
  project: Project,
  { tool, input }: ToolCall,
  signal: AbortSignal,
  drafted: Texts = new Map(),
): Promise<ToolResult> {
  const { root, files } = project;
  const { query = "", pattern = "", path, ...window } = input as Record<string, string | undefined>;
  if (tool === "read_file") return readFile(project, path ?? "", window, signal, drafted);
  if (tool === "list_files") return { output: listFiles(root, pattern, [...drafted.keys()]) };
  if (tool === "search_docs") return { output: (await searchDocs(root, query, signal)).output };
  const unsaved = new Map<string, string>();
  for (const it of await files.unsaved()) unsaved.set(it, (await files.read(it))?.text ?? "");
  const scope = {
    within: path ?? undefined,
    unsaved: new Map([...unsaved, ...drafted]),
    added: [...drafted.keys()],
  };
  return { output: (await searchCode(root, query, signal, scope)).output };
}

async function readFile(
  project: Project,
  written: string,
  window: object,
  signal: AbortSignal,
  drafted: Texts,
): Promise<ToolResult> {
  const path = realPath(project, written);
  const file = drafted.has(path) ? { text: drafted.get(path) } : await project.files.read(path);
  if (file === undefined)
    throw new ToolError(`${path} does not exist. Find the right path with search_code.`);
  if (file.text === undefined) throw new ToolError(`${path} is a binary file.`);
  // Masked whole, as a key that the window cuts would no longer be recognised.
  const workspace = new MemoryWorkspace(new Map([[path, maskSecrets(file.text)]]));
  return readTool(workspace).run({ file_path: path, ...window }, signal);
}

/** Attaches each file or folder that a message names as `@path` or `@"a path"`. */
export async function attachMentions(project: Project, message: string, signal: AbortSignal): Promise<void> {
  const { root, log } = project;
  const words = [...message.matchAll(/(?<![^\s(])@(?:"([^"\n]+)"|(\S+))/g)].map(
    ([, quoted, bare]) => quoted ?? bare ?? "",
  );
  const missing: string[] = [];
  let attached = 0;
  for (const word of new Set(words)) {
    const bare = word.replace(/(?:['’]s)?[.,;:!?)]*$/, "");
    const path = [word, bare, bare.replace(/(?::|#L)\d[\d:L-]*$/, "")].find(
      (it) => it !== "" && existsSync(resolve(root, it)),
    );
    if (path === undefined) {
      missing.push(bare);
      continue;
    }
    if (++attached > MAX_MENTIONS) {
      const text = `Only the first ${MAX_MENTIONS} files were attached: not @${excerpt(path)}, nor those after it.`;
      log.emit({ type: "notice", text });
      break;
    }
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
  if (missing.length > 0) tellMissing(project, missing.slice(0, MAX_MENTIONS));
}

/** A handle, a decorator or a package's name is written with an `@` too, so only what looks like a file is named. */
function tellMissing({ root, log }: Project, words: readonly string[]): void {
  const files = projectFiles(root);
  for (const word of words) {
    const near = files.find((it) => it.endsWith(`/${basename(word)}`)) ?? nearest(word, files);
    const [first = ""] = word.split("/");
    const isPath =
      /^[^(@]*\.[a-z]\w*(?::\d+)?$|\/$/i.test(word) || (first !== word && existsSync(resolve(root, first)));
    if (near === undefined && !isPath) continue;
    const text = `@${excerpt(word)} was not attached: there is no such file.${near ? ` Did you mean @${near}?` : ""}`;
    log.emit({ type: "notice", text });
  }
}
