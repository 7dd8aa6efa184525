import { createInterface } from "node:readline";
import { type Fields, fields, items } from "../../transcripts/fields.js";
import { parseJson } from "../../transcripts/json/scan.js";
import { startProcess } from "../../workspace/process.js";
import { type InstallContext, starting } from "./places.js";

const WAIT_SECONDS = 20;

/** The hooks that Codex has loaded for a folder, with their trust. Asking calls no model and runs no hook. */
export async function codexHooks(
  program: string,
  { root, env }: InstallContext,
): Promise<Fields[] | undefined> {
  const command = { argv: starting(program, "app-server"), cwd: root, env };
  const { child, stop, ended } = startProcess(command, { seconds: WAIT_SECONDS });
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  child.stderr.resume();
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "forge", version: "1" } } });
  try {
    for await (const line of createInterface(child.stdout)) {
      const { id, result } = fields(parseJson(line));
      if (id === 2) return result === undefined ? undefined : items(items(fields(result).data)[0]?.hooks);
      if (id !== 1) continue;
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [root] } });
    }
    return undefined;
  } finally {
    stop();
    await ended;
  }
}
