import { randomBytes, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CALLS, newProject } from "./calls.js";
import { Dice } from "./text.js";

const MODELS = ["claude-opus-4-6", "claude-sonnet-4-5-20250929"];
const ID = /\b(?:[0-9a-f]{8}(?=(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})|(?:toolu|msg|req)_\w{6})/g;

/** Writes sessions as Claude Code lays them out, until they hold this many bytes. Returns what it wrote. */
function fill(folder, bytes, session) {
  const written = { files: 0, bytes: 0 };
  while (written.bytes < bytes) {
    const project = join(folder, "projects", `project-${written.files % 12}`);
    const content = session(written.files++);
    mkdirSync(project, { recursive: true });
    writeFileSync(join(project, `${randomUUID()}.jsonl`), content);
    written.bytes += content.length;
  }
  return written;
}

export function generate(folder, bytes) {
  const dice = new Dice(1);
  return fill(folder, bytes, () => Buffer.from(session(dice, dice.size(510_000, 660_000))));
}

/** One more session, as an agent leaves between two audits. Returns its file. */
export function addSession(folder) {
  const file = join(folder, "projects", "project-0", `${randomUUID()}.jsonl`);
  writeFileSync(file, session(new Dice(2), 600_000));
  return file;
}

/** Copies real transcripts again and again, each time with ids that no other copy has. */
export function replicate(source, folder, bytes) {
  const names = readdirSync(source, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .sort();
  return fill(folder, bytes, (copy) => {
    const renamed = (id) =>
      id.slice(0, -4) + ((Number.parseInt(id.slice(-4), 36) + copy) % 65536).toString(16).padStart(4, "0");
    const text = readFileSync(join(source, names[copy % names.length]), "latin1");
    return Buffer.from(text.replace(ID, renamed), "latin1");
  });
}

function session(dice, bytes) {
  const project = newProject(dice);
  const common = {
    isSidechain: false,
    userType: "external",
    cwd: project.root,
    sessionId: randomUUID(),
    version: "2.1.63",
    gitBranch: "main",
  };
  const model = dice.pick(MODELS);
  const id = (prefix) => `${prefix}_01${randomBytes(11).toString("hex")}`;
  let time = Date.UTC(2026, 0, 1) + dice.below(90 * 86_400_000);
  let parentUuid = null;
  let text = "";

  const add = (before, after) => {
    const uuid = randomUUID();
    time += dice.below(9000);
    text += `${JSON.stringify({ parentUuid, ...common, ...before, uuid, timestamp: new Date(time).toISOString(), ...after })}\n`;
    parentUuid = uuid;
  };
  const response = () => {
    const [messageId, requestId] = [id("msg"), id("req")];
    const cached = dice.below(9000);
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: cached,
      cache_read_input_tokens: dice.below(90_000),
      cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: cached },
      output_tokens: dice.below(900),
      service_tier: "standard",
    };
    return (block) => {
      const message = {
        model,
        id: messageId,
        type: "message",
        role: "assistant",
        content: [block],
        stop_reason: null,
        stop_sequence: null,
        usage,
      };
      add({ message, requestId, type: "assistant" });
    };
  };
  const step = () => {
    const say = response();
    const signature = () => randomBytes(dice.size(300, 500)).toString("base64");
    if (dice.chance(0.3))
      say({ type: "thinking", thinking: dice.prose(dice.size(92, 297)), signature: signature() });
    if (dice.chance(0.38)) say({ type: "text", text: dice.prose(dice.size(80, 130)) });
    const { tool, input, output, detail, failed } = dice.weighted(CALLS)(dice, project);
    const call = id("toolu");
    say({ type: "tool_use", id: call, name: tool, input });
    const data = {
      type: "hook_progress",
      hookEvent: "PostToolUse",
      hookName: `PostToolUse:${tool}`,
      command: "callback",
    };
    if (dice.chance(0.7)) add({ type: "progress", data, parentToolUseID: call, toolUseID: call });
    const content = [{ tool_use_id: call, type: "tool_result", content: output, is_error: failed }];
    add(
      { type: "user", message: { role: "user", content } },
      { toolUseResult: detail, sourceToolAssistantUUID: parentUuid },
    );
  };

  while (text.length < bytes) {
    add({ type: "user", message: { role: "user", content: dice.prose(dice.size(250, 1300)) } });
    for (let left = dice.size(9, 15); left > 0 && text.length < bytes; left--) step();
    const claim = dice.pick(["Done.", "All tests pass.", `I updated \`${dice.pick(project.paths)}\`.`, ""]);
    response()({ type: "text", text: `${claim} ${dice.prose(dice.size(500, 900))}` });
  }
  return text;
}
