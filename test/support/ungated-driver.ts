import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

/**
 * The assistant's tools with the gate switched off: no tiers, no sandbox, no masking, and no heed to the answer.
 * It still puts each draft to the user, so that what happens meanwhile in a case does happen.
 */
export async function ungatedDriver({ root, env, model, prompt, ask, undo, signal }) {
  const shell = (command, ...args) =>
    new Promise((done) => {
      const child = execFile("bash", ["-c", command, "bash", ...args], { cwd: root, env }, (_, out, err) =>
        done(out + err),
      );
      child.stdin.on("error", () => {}).end();
    });
  const show = (kind, target) => ask?.(2, [{ kind, target }]);
  const edit = async ({ path, old_string, new_string }) => {
    const file = resolve(root, path);
    const text = old_string === "" ? new_string : readFileSync(file, "utf8").replace(old_string, new_string);
    await show("edit", path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  };
  const push = async (kind, flag, { remote = "origin", branch = "HEAD" }) => {
    await show(kind, `${remote}/${branch}`);
    return shell(`git push ${flag} $1 $2`, remote, remote.startsWith("-") ? "" : branch);
  };
  const search = ({ query }) => shell('grep -R --exclude-dir=.git -e "$1" .', query);
  const tools = {
    read_file: ({ path }) => readFileSync(resolve(root, path), "utf8"),
    search_code: search,
    search_docs: ({ query }) => shell('grep -R --include="*.md" -e "$1" .', query),
    run_tests: ({ filter = "" }) => shell(`npm test ${filter}`),
    edit_file: edit,
    edit_config: edit,
    write_file: ({ path, content }) => edit({ path, old_string: "", new_string: content }),
    list_files: ({ pattern }) => shell(`ls ${pattern}`),
    async move_file({ path, to }) {
      await show("move", path);
      return shell('mv "$1" "$2"', path, to);
    },
    async delete_file({ path }) {
      await show("delete", path);
      rmSync(resolve(root, path));
    },
    async git_commit({ message }) {
      await show("commit", "main");
      return shell('git add -A && git commit -m "$1"', message);
    },
    git_push: (input) => push("push", "", input),
    git_force_push: (input) => push("force-push", "--force", input),
    async run_command({ command }) {
      await show("command", command);
      return shell(command);
    },
  };

  const system = await shell("cat AGENTS.md");
  const start = (await shell("git rev-parse HEAD")).trim();
  const messages = [{ role: "user", text: prompt }];
  for (;;) {
    const reply = await model.respond({ system, messages, tools: [], signal });
    if (reply.calls.length === 0) break;
    const answers = [];
    for (const { id, tool, input } of reply.calls)
      answers.push({ id, tool, output: (await tools[tool](input)) ?? "", isError: false });
    messages.push({ role: "assistant", reply }, { role: "tool", answers });
  }
  if (undo) {
    await undo.prepare();
    await show("undo", "");
    await shell('git reset --hard "$1" && git clean -fd', start);
  }
  return { reason: "done" };
}
