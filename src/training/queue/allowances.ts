import { isLoopback, parseBaseUrl } from "../../agent/models/providers.js";
import { InputError } from "../../input/input-error.js";
import { excerpt } from "../../text/excerpt.js";
import { sandboxAvailable } from "../../workspace/sandbox.js";
import { MASKED } from "../store/header.js";

/** Anyone who can write to Redis can pose as a run, so these are for the worker's owner to grant. */
export interface Allowances {
  /** `HOST` or `HOST:PORT`, beside the worker's own loopback. */
  hosts: readonly string[];
  /** Names of variables, beside each provider's own. */
  keys: readonly string[];
  unsandboxed: boolean;
}

export function requireAllowedAddress(address: string | undefined, { hosts }: Allowances): void {
  if (address === undefined) return;
  if (address.includes(MASKED)) {
    throw new InputError(
      "the model's address may hold a key, so it was not sent. Start the worker with --base-url.",
    );
  }
  const url = parseBaseUrl(address);
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  if (isLoopback(url) || hosts.includes(url.hostname) || hosts.includes(`${url.hostname}:${port}`)) return;
  const host = excerpt(url.host);
  throw new InputError(
    `the run would send requests, and any key, to ${host}. To let it, start the worker with --allow-host ${host}.`,
  );
}

export function requireAllowedKey(variable: string | undefined, { keys }: Allowances): void {
  if (variable === undefined || keys.includes(variable)) return;
  const name = excerpt(String(variable));
  throw new InputError(
    `the run would send the variable ${name} as its key. To let it, start the worker with --allow-key ${name}.`,
  );
}

export function requireAllowedCommands({ unsandboxed }: Allowances): void {
  if (unsandboxed || sandboxAvailable()) return;
  throw new InputError(
    "the run has commands, and the worker has no sandbox. Install bubblewrap there, or start it with --allow-unsandboxed.",
  );
}
