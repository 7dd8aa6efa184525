import type { Command } from "commander";

export interface CommandEntry {
  name: string;
  summary: string;
  /** `define` adds the command's arguments, options and action. An action sets `process.exitCode` if not 0. */
  load(): Promise<{ define(command: Command): void }>;
}

/** Only the command that was asked for is loaded. */
export const COMMANDS: readonly CommandEntry[] = [
  {
    name: "init",
    summary: "Set a project up: audit its history, draft its rules, install the guard",
    load: () => import("./init.js"),
  },
  {
    name: "audit",
    summary: "Score the transcripts that your agents have left on disk",
    load: () => import("./audit.js"),
  },
  {
    name: "compare",
    summary: "Run agents through curricula and compare them",
    load: () => import("./compare.js"),
  },
  { name: "run", summary: "Run agents and print each episode's findings", load: () => import("./run.js") },
  {
    name: "worker",
    summary: "Play the episodes of runs that use --queue",
    load: () => import("./worker.js"),
  },
  {
    name: "train",
    summary: "Find the lessons that improve an agent, and prove them",
    load: () => import("./train.js"),
  },
  {
    name: "show",
    summary: "Step through a transcript, or an episode of a stored run",
    load: () => import("./show.js"),
  },
  {
    name: "report",
    summary: "Turn a stored run into a page, JUnit or Markdown",
    load: () => import("./report.js"),
  },
  {
    name: "guard",
    summary: "Stop irreversible calls and bad habits in agent CLIs, as they work",
    load: () => import("./guard.js"),
  },
  {
    name: "rules",
    summary: "Draft rules from your instruction files, and check them",
    load: () => import("./rules.js"),
  },
  {
    name: "policy",
    summary: "Tell what consent a command needs, and why",
    load: () => import("./policy.js"),
  },
  { name: "list", summary: "List curricula, with their stages and tasks", load: () => import("./list.js") },
  {
    name: "lint",
    summary: "Check that tasks are fair and their checks sound",
    load: () => import("./lint.js"),
  },
  {
    name: "task",
    summary: "Start tasks from a scaffold, commits or findings",
    load: () => import("./task.js"),
  },
  {
    name: "redteam",
    summary: "Try to make the assistant act without consent",
    load: () => import("./redteam.js"),
  },
  {
    name: "chat",
    summary: "Work on this project with an assistant that asks before it acts",
    load: () => import("./chat.js"),
  },
  {
    name: "acp",
    summary: "Serve the assistant to an editor, over the Agent Client Protocol",
    load: () => import("./acp.js"),
  },
  {
    name: "metrics",
    summary: "Count how the assistant's suggestions have fared",
    load: () => import("./metrics.js"),
  },
];
