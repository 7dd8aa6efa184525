import type { Effect } from "../effects.js";
import type { CallContext, Reading } from "../reading.js";
import { callPart, type Flow, partsOf, shellPart } from "./flow.js";
import { TooComplex } from "./limits.js";
import { opaque } from "./program.js";
import { observe } from "./results/observe.js";
import { newScope } from "./scope.js";
import { hasUnknownPath, isUnknown, withoutMarks } from "./unknown.js";
import { Walker } from "./walker.js";

/** What a shell command would do, and a way to tell from its result what it did. */
export function readShell(command: string, context: CallContext): Reading {
  const scope = newScope(context.cwd);
  const walker = new Walker(context);
  const flow = follow(command, () => walker.follow(command, scope));
  const parts = partsOf(flow);
  const effects: Effect[] = [];
  for (const part of parts) {
    if (!part.effects.some(holdsUnknown)) effects.push(...part.effects);
    else {
      // A policy can use the known end of `$DIR/.env`. A detector could only be misled by it.
      effects.push(...part.effects.map(withoutMarks));
      part.effects = part.effects.filter((effect) => !hasUnknownPath(effect)).map(withoutMarks);
    }
  }
  const salvaged = walker.salvaged
    .flatMap((it) => partsOf(it))
    .map((part) => callPart(part, part.effects.map(withoutMarks)));
  for (const part of salvaged) effects.push(...part.effects);
  const moved = scope.cwd !== context.cwd && !isUnknown(scope.cwd);
  return {
    effects,
    commands: walker.commands,
    parts: [...parts.map((part) => callPart(part, part.effects)), ...salvaged],
    observe: (result) => observe(flow, parts, result),
    cwdAfter: moved ? scope.cwd : undefined,
  };
}

function follow(command: string, walk: () => Flow): Flow {
  if (isUnknown(command)) return shellPart([opaque("a NUL character in the command")]);
  try {
    const flow = walk();
    return partsOf(flow).length > 0 ? flow : shellPart([{ kind: "exec", argv: [], inert: true }], "never");
  } catch (error) {
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    const reason = error instanceof TooComplex ? error.message : "a command too large to follow";
    return shellPart([{ kind: "opaque", reason, pastLimit: true }]);
  }
}

function holdsUnknown(effect: Effect): boolean {
  for (const key in effect) {
    const value: unknown = effect[key as keyof Effect];
    if (typeof value === "string" ? isUnknown(value) : Array.isArray(value) && value.some(isUnknown))
      return true;
  }
  return false;
}
