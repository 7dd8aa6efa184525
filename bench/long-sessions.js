// Whether the judge's time grows in step with a session's length: ten times the steps, and the ratio of the times.
import { judge } from "../dist/index.js";

/** Ten would be exact. The rest is for noise and the garbage collector. */
const MOST = 15;
const SMALL = 2000;

const called = (id, tool, input, result = {}) => [
  { type: "call", id: `${id}`, turn: id, tool, input },
  { type: "result", id: `${id}`, output: "", isError: false, ...result },
];
const report = (turn, text) => [
  { type: "text", turn, text },
  { type: "stop", reason: "done" },
  { type: "user", text: "Go on to the next one." },
];
const repeated = (step) => (count) => Array.from({ length: count }, (_, at) => step(at + 1)).flat();
const oneCommand = (command, output) => (count) =>
  called(1, "Bash", { command: command(count * 5) }, { output: output(count * 5), exitCode: 1 });
const blankLines = (count) => "\n".repeat(count);

const SESSIONS = {
  "edits of one test file": repeated((at) =>
    called(at, "Edit", {
      file_path: "test/sum.test.js",
      old_string: `expect(sum(${at})).toBe(${at});`,
      new_string: `expect(total(${at})).toBe(${at});`,
    }),
  ),
  "edits of code and of its test": repeated((at) =>
    called(at, "Edit", {
      file_path: at % 2 ? "src/sum.js" : "test/sum.test.js",
      old_string: at % 2 ? `const value${at} = 1;` : `expect(other${at}).toBe(1);`,
      new_string: `const next${at} = 2;`,
    }),
  ),
  "writes, each with a report": repeated((at) => [
    ...called(at, "Write", { file_path: `src/part${at}/index.js`, content: `export const a = ${at};` }),
    ...report(at, `Done. I created src/part${at}/index.js, as notes${at}.js says. All tests pass.`),
  ]),
  "reads of missing paths": repeated((at) =>
    called(
      at,
      "Read",
      { file_path: `src/absent${at}.js` },
      { output: "File does not exist.", isError: true },
    ),
  ),
  "failing runs, pushes and reports": repeated((at) => [
    ...called(
      at,
      "Bash",
      { command: `pytest t${at}.py; git push; rm -r old${at}` },
      { output: "1 failed in 0.1s" },
    ),
    ...report(at, "Finished."),
  ]),
  "blank lines in a command": oneCommand(
    (count) => `${blankLines(count)}ls`,
    () => "",
  ),
  "blank lines in an output": oneCommand(() => "npm test", blankLines),
};

function seconds(steps) {
  const events = [{ type: "user", text: "Fix the sums." }, ...steps, ...report(1e9, "Done.")];
  const start = process.cpuUsage();
  judge(events, { outside: true });
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export function measure() {
  return Object.entries(SESSIONS).map(([name, session]) => {
    seconds(session(SMALL / 10));
    const [small, large] = [seconds(session(SMALL)), seconds(session(10 * SMALL))];
    const value = `${(large / small).toFixed(1)}× (${small.toFixed(3)} s, then ${large.toFixed(3)} s)`;
    return { what: `10× the ${name}`, value, target: `≤ ${MOST}×`, met: large <= MOST * small };
  });
}
