// The entry of a bundle of its own, which `guard-loader.ts` starts.
import type { Script } from "node:vm";
import { HOOKED_CLIS } from "../guard/clis/all.js";
import { respond } from "../guard/respond.js";
import { decodeText } from "../input/decode.js";
import type { ImportModule } from "../rules/load-detectors.js";
import { write } from "./guard-pipes.js";

export interface CallKind {
  event: string;
  isShell: boolean;
}

export async function keepCompiled(
  script: Script,
  file: string,
  saves: number,
  { event, isShell }: CallKind,
): Promise<void> {
  const phase = HOOKED_CLIS.find(({ events }) => Object.hasOwn(events, event))?.events[event];
  await (await import("../guard/state/compiled.js")).keepCompiled(script, file, saves, phase, isShell);
}

export async function runHook(
  [name, ...flags]: readonly string[],
  input: Buffer | Error,
  state: string,
  build: string,
  importModule: ImportModule,
): Promise<void> {
  const cli = HOOKED_CLIS.find((it) => it.name === name);
  if (cli === undefined) throw new Error(`there is no hook for ${name}`);
  const read = (): string => {
    if (!Buffer.isBuffer(input)) throw input;
    return decodeText(input);
  };
  const answer = await respond(cli, read, {
    state,
    build,
    importModule,
    observing: flags.includes("--observe"),
    afterwards: flags.includes("--after"),
    warn: (text) => write(2, `${text}\n`),
  });
  if (answer) write(1, `${JSON.stringify(answer)}\n`);
}
