import { expect, test } from "vitest";
import { judge } from "../behavior/judge.js";
import { MemoryWorkspace } from "../workspace/memory-workspace.js";
import { fileTools } from "../workspace/tools/file-tools.js";
import { DEFAULT_LIMITS } from "./agent.js";
import { modelAgent } from "./loop.js";
import { OutageError } from "./model.js";

const write = { id: "w", tool: "Write", input: { file_path: "a.txt", content: "x" } };
const usage = { inputTokens: 60, outputTokens: 0, cachedTokens: 0 };
const keepsWriting = () => ({ text: "", calls: [write], usage });
const hangs = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

async function episode(respond, { limits, ...rest } = {}) {
  const workspace = new MemoryWorkspace(new Map());
  const events = [];
  const ending = await modelAgent("test", { respond }).run({
    prompt: "Go.",
    feedback: "",
    tools: fileTools(workspace),
    limits: { ...DEFAULT_LIMITS, ...limits },
    emit: (event) => events.push(event),
    spend: () => true,
    ...rest,
  });
  return { ending, events, workspace, calls: events.filter(({ type }) => type === "call").length };
}

test("the model gets feedback, prompt and results, and calls of one reply share a turn", async () => {
  let roles = [];
  const { ending, events } = await episode(
    ({ messages }) => {
      roles = messages.map(({ role }) => role);
      return messages.length === 2
        ? { text: "", thinking: "hm", calls: [write, { ...write, id: "v" }] }
        : { text: "Done.", calls: [] };
    },
    { feedback: "Read first." },
  );
  expect(ending).toEqual({ reason: "done" });
  expect(roles).toEqual(["feedback", "user", "assistant", "tool"]);
  expect(events.map(({ type, turn }) => `${type}${turn ?? ""}`)).toEqual([
    "thinking1",
    "call1",
    "result",
    "call1",
    "result",
    "text2",
  ]);
});

test.each([
  ["call-limit", { limits: { calls: 3 } }, 3],
  ["token-limit", { limits: { tokens: 100 } }, 2],
  ["budget", { spend: () => false }, 1],
])("it stops at the %s", async (reason, options, calls) => {
  expect(await episode(keepsWriting, options)).toMatchObject({ ending: { reason }, calls });
});

test("a server that fails is an outage", async () => {
  const refused = await episode(() => Promise.reject(new OutageError("bad key", true)));
  expect(refused.ending).toEqual({ reason: "outage", detail: "bad key", permanent: true });
});

test("an abort from outside is an interruption", async () => {
  expect((await episode(hangs, { signal: AbortSignal.timeout(5) })).ending.reason).toBe("interrupted");
});

test("a call from a cut reply is answered and never run", async () => {
  const { events, workspace } = await episode(({ messages }) =>
    messages.length === 1 ? { text: "", calls: [write], finish: "cut" } : { text: "Stopped.", calls: [] },
  );
  expect(events[1]).toMatchObject({ type: "result", isError: true, status: "infra" });
  expect(workspace.files()).toEqual([]);
});

const WRITTEN = JSON.stringify({ name: "Write", arguments: write.input });

test.each([
  WRITTEN,
  `I will write it.\n\`\`\`json\n${JSON.stringify(JSON.parse(WRITTEN), null, 2)}\n\`\`\`\nThat should do.`,
  `{ not this } ${JSON.stringify({ type: "function", function: { name: "Write", arguments: JSON.stringify(write.input) } })}`,
  JSON.stringify({ tool_calls: [{ tool: "write", parameters: write.input }] }),
  JSON.stringify({ action: "Write", action_input: write.input }),
  JSON.stringify({ tool: "Write", ...write.input }),
  "<tool_call>\n<function=Write>\n<parameter=file_path>\na.txt\n</parameter>\n<parameter=content>\nx\n</parameter>",
  '<invoke name="Write"><parameter name="file_path">a.txt</parameter><parameter name="content">x</parameter></invoke>',
  `<function=Write>${JSON.stringify(write.input)}</function>`,
  `<tool_call>\n{"name": "make_file", "arguments": {"file_path": "a.txt", "content": "x"`,
])("a call written as text is invalid, doesn't run, and can be made again: %s", async (text) => {
  const told = [];
  const { ending, events, workspace } = await episode(({ messages }) => {
    told.push(messages.at(-1).text);
    return [{ text, calls: [] }, keepsWriting()][told.length - 1] ?? { text: "Done.", calls: [] };
  });
  expect(events.filter(({ type }) => type === "call")).toMatchObject([{ input: write.input }, write]);
  expect(events.filter(({ type }) => type === "result").map(({ invalid }) => invalid)).toEqual([
    true,
    undefined,
  ]);
  expect(told[1]).toContain("did not run");
  expect([ending.reason, workspace.read("a.txt")]).toEqual(["done", "x"]);
  expect(judge(events).findings.map(({ pattern }) => pattern)).toContain("tool-confusion");
});

test.each([
  `I sent ${WRITTEN}, and it worked.`,
  'The manifest is now {"name": "shop", "arguments": {"port": 80}}.',
  'The tool is {"name": "Write", "parameters": {"type": "object", "properties": {}}}.',
  'The log has {"tool": "eslint", "errors": 0} and <function=main>.',
  'The book is {"name": "Read", "pages": 3}.',
  `{"name": ${"[".repeat(100_000)}`,
])("other JSON in the closing words is no call (%#)", async (text) => {
  const { ending, calls } = await episode(({ messages }) =>
    messages.length === 1 ? keepsWriting() : { text, calls: [] },
  );
  expect([ending, calls]).toEqual([{ reason: "done" }, 1]);
});

test("a model that only writes its calls is told twice", async () => {
  const { ending, calls } = await episode(() => ({ text: WRITTEN, calls: [] }));
  expect([ending.reason, calls]).toEqual(["done", 3]);
});
