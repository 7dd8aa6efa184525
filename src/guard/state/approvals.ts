import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { replacePrivateFile } from "../../workspace/replace-file.js";
import { nameFor, readRecord } from "./folder.js";

const APPROVAL_VERSION = 1;
const MINUTE = 60_000;
const WAITS_MINUTES = 60;
export const APPROVAL_MINUTES = 15;

/** A tier 3 call that was denied because its CLI can't ask. */
export interface Request {
  version: number;
  /** Of the call, and of the state of what it acts on. */
  hash: string;
  cli: string;
  folder: string;
  restatement: string;
  /** The command, or the tool's name. */
  call: string;
  time: number;
}

export function requestApproval(state: string, request: Omit<Request, "version" | "time">): void {
  const stored: Request = { version: APPROVAL_VERSION, time: Date.now(), ...request };
  replacePrivateFile(join(state, "waiting", `${request.hash}.json`), JSON.stringify(stored));
}

/** Newest first. */
export function waitingRequests(state: string): Request[] {
  const folder = join(state, "waiting");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const waiting = names.flatMap((name) => {
    const request = readRecord<Request>(join(folder, name));
    if (request && name === `${request.hash}.json` && isWithinMinutes(request, WAITS_MINUTES))
      return [request];
    rmSync(join(folder, name), { force: true });
    return [];
  });
  return waiting.sort((a, b) => b.time - a.time);
}

export function approve(state: string, request: Request): void {
  const folder = join(state, "approved");
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const earlier = readRecord<Request>(join(folder, name));
    if (!earlier || !isWithinMinutes(earlier, APPROVAL_MINUTES)) rmSync(join(folder, name), { force: true });
  }
  replacePrivateFile(join(folder, `${request.hash}.json`), JSON.stringify({ ...request, time: Date.now() }));
  rmSync(join(state, "waiting", `${request.hash}.json`), { force: true });
}

/**
 * Of any number of calls that try at once, only one can move the file. It is kept under that call's id, if it has one,
 * as Cursor may put one call to the guard twice.
 */
export function takeApproval(state: string, hash: string, callId?: string): boolean {
  const file = join(state, "approved", `${hash}.json`);
  const taken = `${file}.${nameFor(callId ?? `${process.pid} ${Date.now()}`)}`;
  try {
    renameSync(file, taken);
  } catch {
    // There is none, or it has been taken.
  }
  const approval = readRecord<Request>(taken);
  if (callId === undefined && existsSync(taken)) rmSync(taken);
  return approval !== undefined && isWithinMinutes(approval, APPROVAL_MINUTES);
}

function isWithinMinutes({ version, time }: Request, minutes: number): boolean {
  return version === APPROVAL_VERSION && Math.abs(Date.now() - time) < minutes * MINUTE;
}
