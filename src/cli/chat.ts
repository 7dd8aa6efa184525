import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { decodeText } from "../input/decode.js";
import { InputError } from "../input/input-error.js";
import { type AssistantFlags, assistantFlags, assistantOf } from "./assistant-flags.js";
import { converse } from "./chat/converse.js";
import { oneRequest } from "./chat/one-request.js";
import { repeated } from "./option-values.js";

interface ChatOptions extends AssistantFlags {
  prompt?: string;
  resume?: string | true;
  json?: boolean;
  passEnv?: string[];
}

export function define(command: Command): void {
  assistantFlags(command)
    .option("-p, --prompt <text>", "answer one message and exit; drafts are printed and not run")
    .option("--resume [id]", "go on with a stored conversation (default: the latest)")
    .option(
      "--pass-env <name[=value]>",
      "pass a variable to tests and commands in the sandbox; may be repeated",
      repeated,
    )
    .option("--json", "with -p, print the result as JSON")
    .action(async ({ prompt, resume, json = false, passEnv, ...flags }: ChatOptions) => {
      const { stdin, stdout } = process;
      const options = {
        ...(await assistantOf(flags)),
        root: process.cwd(),
        variables: passEnv,
        resume: resume === true ? "latest" : resume,
      };
      if (prompt !== undefined) return oneRequest(options, prompt, json);
      if (!stdin.isTTY) return oneRequest(options, await pipedMessage(), json);
      if (json || !stdout.isTTY) {
        throw new InputError(
          "a conversation needs the terminal for its output. Pass -p PROMPT to send one message.",
        );
      }
      return converse(options);
    });
}

async function pipedMessage(): Promise<string> {
  const message = decodeText(await buffer(process.stdin));
  if (message.trim() !== "") return message.trim();
  throw new InputError("there is no terminal and no message. Pass -p PROMPT, or pipe the message in.");
}
