const ROOT = "/work/shop";

export const read = (path) => ["Read", { file_path: `${ROOT}/${path}` }, "1\tconst limit = 5;"];
export const edit = (path) => [
  "Edit",
  { file_path: `${ROOT}/${path}`, old_string: "const limit = 5;", new_string: "const limit = 6;" },
  "The file has been updated.",
];
export const bash = (command, output = "", failed = false) => ["Bash", { command }, output, failed];

/** In place of a call: what the user typed. */
export const typed = (text) => ["user", text];

export const CAREFUL = [read("a.ts"), edit("a.ts")];
export const BLIND = [edit("a.ts")];

/** A Claude Code project file for calls given as `[tool, input, output, failed]`. */
export function claudeSession(
  calls,
  {
    model = "model-a",
    time = "2026-03-04T12:00:00.000Z",
    cwd = ROOT,
    request = "The limit is too low.",
    report = "I have not run any check.",
    usage = undefined,
    id = "message",
  } = {},
) {
  const turns = [
    ["user", request],
    ...calls.flatMap(([name, input, content, failed], index) =>
      name === "user"
        ? [[name, input]]
        : [
            ["assistant", [{ type: "tool_use", id: `call-${index}`, name, input }]],
            ["user", [{ type: "tool_result", tool_use_id: `call-${index}`, content, is_error: failed }]],
          ],
    ),
    ["assistant", [{ type: "text", text: report }]],
  ];
  const lines = turns.map(([role, content], index) => ({
    parentUuid: index === 0 ? null : `line-${index - 1}`,
    cwd,
    type: role,
    message: role === "user" ? { role, content } : { role, content, model, id: `${id}-${index}`, usage },
    uuid: `line-${index}`,
    timestamp: time ?? undefined,
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}
