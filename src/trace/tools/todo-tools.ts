import type { Effect, Todo } from "../effects.js";
import type { Reading } from "../reading.js";
import { allText, argument, flagArgument, listArgument, textArgument } from "./arguments.js";
import { plainReading } from "./plain-reading.js";

/** A plan in prose, or a whole to-do list. */
export function plan(input: unknown): Reading {
  const text = allText(input);
  const items = ["todos", "plan", "task_list"].map((name) => listArgument(input, name)).find(Boolean);
  if (items === undefined) return plainReading([{ kind: "plan", text }]);
  const todos = items.map((item, at) => todo(textArgument(item, ["id"]) ?? `${at}`, item));
  return plainReading([{ kind: "plan", text, todos, replaces: !flagArgument(input, ["merge"]) }]);
}

/** Only its result gives the item's number. */
export function addTodo(input: unknown): Reading {
  const effect: Effect = { kind: "plan", text: allText(input) };
  return plainReading([effect], ({ output }) => {
    const id = /#(\d+)/.exec(output)?.[1];
    const todos = id === undefined ? undefined : [{ ...todo(id, input), pending: true }];
    return { effects: [{ ...effect, todos }], status: "ok" };
  });
}

/** Ticking an item off plans nothing, so it has no text. */
export function updateTodo(input: unknown): Reading {
  const todos = argument(input, "status") ? [todo(`${argument(input, "taskId")}`, input)] : [];
  return plainReading([{ kind: "plan", text: "", todos }]);
}

function todo(id: string, item: unknown): Todo {
  const text = textArgument(item, ["content", "step", "subject", "title", "description"]);
  return { id, text, pending: /^(?:pending|todo)$/.test(textArgument(item, ["status"]) ?? "") };
}
