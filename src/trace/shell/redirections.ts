import type { Redirection } from "unbash";
import { amended } from "../amended.js";
import type { Effect } from "../effects.js";
import { wholeWrite } from "../reading.js";
import type { CommandFiles } from "./command-files.js";
import type { Expansion } from "./expansion.js";
import { chain, type Flow, partsOf, type Stream, shellPart } from "./flow.js";
import { isFile } from "./operands.js";
import { opaque, type Passes } from "./program.js";
import { isUnknown } from "./unknown.js";
import { markProbes, narrow, narrowed } from "./visibility.js";

/** What following a piece of shell code gives. */
export interface Followed {
  flow: Flow;
  stdout?: Stream;
  passes?: Passes;
}

const SOCKET = /^\/dev\/(?:tcp|udp)\//;

export function streamWrite(
  path: string,
  stream: Stream | undefined,
  append: boolean,
  files: CommandFiles,
): Effect {
  const text = stream?.text;
  if (append && files.exists(path) !== false) return { kind: "edit", path, new: text, via: "append" };
  return wholeWrite(path, text, files);
}

interface Target {
  written: string;
  path: string;
  mode: "read" | "write" | "append";
}

type Sink = Target | "output" | "errors" | "nowhere";

/** A command's redirections: read before it runs, for its input, and applied after, when its output is known. */
export class Redirections {
  stdin: Stream | undefined;
  private readonly targets: Target[] = [];
  private readonly sinks: Record<number, Sink> = { 1: "output", 2: "errors" };

  constructor(
    redirects: readonly Redirection[],
    expansion: Expansion,
    private readonly resolve: (written: string) => string,
    private readonly files: CommandFiles,
  ) {
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") this.stdin = { text: expansion.heredoc(redirect) };
      else {
        const written = redirect.target ? expansion.fields(redirect.target).join(" ") : "";
        const { operator, descriptor } = redirect;
        if (operator === "<<<") this.stdin = { text: `${written}\n` };
        else if (operator === "<" || operator === "<&") this.from(written, operator);
        else this.to(written, operator, descriptor?.type === "FileDescriptor" ? descriptor.value : undefined);
      }
    }
  }

  private from(written: string, operator: string): void {
    this.stdin = {};
    if (!isFile(written) || (operator === "<&" && /^\d+$/.test(written))) return;
    const path = this.resolve(written);
    this.targets.push({ written, path, mode: "read" });
    this.stdin = { sources: [path], text: this.files.content(path) };
  }

  private to(written: string, operator: string, descriptor: number | undefined): void {
    const copied = operator === ">&" && /^(?:\d+-?|-)$/.test(written);
    let sink: Sink;
    if (copied) sink = this.sinks[Number.parseInt(written, 10)] ?? "nowhere";
    else if (!isFile(written)) sink = written === "/dev/null" ? "nowhere" : "errors";
    else {
      sink = { written, path: this.resolve(written), mode: operator.endsWith(">>") ? "append" : "write" };
      this.targets.push(sink);
    }
    this.sinks[descriptor ?? 1] = sink;
    if (operator[0] === "&" || (operator === ">&" && !copied && descriptor === undefined))
      this.sinks[2] = sink;
  }

  apply(followed: Followed): Followed {
    const { 1: output, 2: errors } = this.sinks;
    const diverted = output !== "output" && output !== "errors";
    if (diverted) narrow(followed.flow, "none");
    if (errors !== "errors" && errors !== "output")
      for (const part of partsOf(followed.flow)) part.muted = true;
    if (errors === "nowhere") markProbes(followed.flow);
    const rest = diverted ? { flow: followed.flow } : followed;
    if (this.targets.length === 0) return rest;
    const opening = shellPart([], "loudly");
    opening.operands = this.targets.map(({ written, path }) => [written, path]);
    for (const target of this.targets) {
      const { path, mode } = target;
      const stream = target === output ? followed.stdout : undefined;
      if (isUnknown(path)) opening.effects.push(opaque("a redirection to a path that is not known"));
      if (SOCKET.test(path)) opening.effects.push(opaque("a redirection to the network"));
      else if (mode === "read") {
        opening.shown = rest.passes === undefined ? "none" : "all";
        opening.effects.push(...narrowed({ kind: "read", path }, rest.passes ?? "none"));
      } else {
        opening.effects.push(streamWrite(path, stream, mode === "append", this.files));
        if (stream?.sources) this.files.fill(path, mode === "append" ? { sources: stream.sources } : stream);
      }
    }
    this.files.learn(opening.effects);
    return amended(rest, { flow: chain("&&", [opening, followed.flow]) });
  }
}
