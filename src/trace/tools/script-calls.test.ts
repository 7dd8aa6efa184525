import fc from "fast-check";
import { expect, test } from "vitest";
import { scriptCalls } from "./script-calls.js";

test.each([
  [`tools.run({cmd: 'a\\'b', "n": 5, on: false})`, [{ cmd: "a'b", n: 5, on: false }]],
  ["const cmd = `a\\nb`;\nawait tools.run({ cmd, list: ['x' + \"y\"], })", [{ cmd: "a\nb", list: ["xy"] }]],
  ["tools.run(String.raw`a\\n`)", ["a\\n"]],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the script's own
  ["tools.run({cmd: `cat ${name}`, a: 'cat ' + name, b: 'x'.repeat(2), c: f(1, 2), d: 1})", [{ d: 1 }]],
  ["// tools.run(1)\n/* tools.run(2) */ text('tools.run(3)'); x.match(/\"/); tools.run('4')", ["4"]],
  ["tools.run({ cmd: await tools.run('inner') })", [{}, "inner"]],
])("%s", (script, inputs) => {
  expect(scriptCalls(script).map(({ input }) => input)).toEqual(inputs);
});

test.each(["await tools[name](1)", "const { run } = tools; run(1)"])("a computed tool: %s", (script) => {
  expect(scriptCalls(script)).toEqual([{ input: undefined, conditional: false }]);
});

test("any text that is written as JSON is read back, and no script throws", () => {
  const text = fc.string({ unit: "binary" });
  fc.assert(
    fc.property(
      text,
      fc.array(fc.constantFrom(..."{}[]()'\"`/\\+,:", "tools.a(", "const a=")),
      (cmd, junk) => {
        const [first] = scriptCalls(`tools.run(${JSON.stringify({ cmd })});${junk.join("")}`);
        expect(first.input).toEqual({ cmd });
      },
    ),
    { seed: 1 },
  );
});
