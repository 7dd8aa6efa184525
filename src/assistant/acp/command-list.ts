/** What a user can type in an editor in place of a message. */
export const COMMANDS = [
  { name: "undo", description: "Take back the last turn, after showing what that does" },
  {
    name: "diff",
    description: "Show what is uncommitted, or the last turn's changes",
    input: { hint: "turn" },
  },
  {
    name: "allow",
    description: "Let a command run unasked in this conversation",
    input: { hint: "COMMAND" },
  },
  { name: "env", description: "Pass a variable to tests and commands", input: { hint: "NAME[=VALUE]" } },
  { name: "clear", description: "Start a new conversation" },
] as const;

export interface Command {
  name: (typeof COMMANDS)[number]["name"];
  argument: string;
}

/** Any other text is a message, also one that starts with a path. */
export function commandIn(text: string): Command | undefined {
  const [, typed, argument = ""] = /^\/(\w+)(?: +(.*))?$/.exec(text.trim()) ?? [];
  const command = COMMANDS.find(({ name }) => name === typed);
  return command && { name: command.name, argument };
}
