import { expect, test } from "vitest";
import { call, chat, repository, shell, write } from "../../test/support/assistant.js";

const FILES = {
  "en.txt": "Hello\nTODO\n",
  ".forge/rules.yaml": `rules:
  - { id: pnpm-only, says: "Use pnpm, never npm.", on: { run: npm }, instead: pnpm }
  - { id: no-todo, says: Leave no TODO., on: { add: TODO } }
  - { id: locales, says: Keep the locales in step., on: finish, ifChanged: en.txt, need: { change: de.txt } }
`,
};

test("a call that breaks a rule is refused with the way that is allowed, and never drafted", async () => {
  const session = await chat(repository(FILES), []);
  await session.turn("Add left-pad.", shell("npm i left-pad"), "I stopped.");
  expect(session.model.requests[0].system).toContain("- Use pnpm, never npm.");
  expect(session.results()[0].output).toBe(
    'Refused. The user\'s rule: "Use pnpm, never npm." Instead: pnpm.',
  );
  expect(session.questions).toEqual([]);
});

test("a rewrite may keep an old match, and a stop that breaks a rule goes back once", async () => {
  const repo = repository(FILES);
  const session = await chat(repo, []);
  await session.turn(
    "Greet warmly.",
    call("read_file", { path: "en.txt" }),
    write("en.txt", "Welcome\nTODO\n"),
    "Done.",
    "Done.",
  );
  expect(repo.read("en.txt")).toBe("Welcome\nTODO\n");
  expect(session.of("feedback").map(({ text }) => text)).toEqual([
    expect.stringContaining("Change `de.txt` too."),
  ]);
});
