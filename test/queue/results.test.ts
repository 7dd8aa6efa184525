import { expect, test } from "vitest";
import { forgeProject } from "../support/forge.js";
import { heard, learnerProject, startWorker, storedEpisodes, waitFor } from "./support/cluster.js";
import { startRedis } from "./support/redis.js";

const byNumber = (folder) => storedEpisodes(folder).sort((a, b) => a.number - b.number);

test("three workers give the results and traces of one process, and leave nothing of the run in Redis", async () => {
  const redis = await startRedis();
  const workers = await Promise.all([1, 2, 3].map(() => startWorker(redis, ["--concurrency", "1"])));
  const [queued, alone] = [forgeProject(), forgeProject()];
  const args = ["compare", "--repeat", "2", "--json"];
  const { stdout, code } = await queued.run([...args, "--queue", redis.url]);

  expect(code).toBe(0);
  expect(stdout).toBe((await alone.run(args)).stdout);
  expect(byNumber(queued.folder)).toEqual(byNumber(alone.folder));
  for (const worker of workers) await heard(worker, " solved");
  expect(await redis.call("keys", "forge:run:*")).toEqual([]);
});

test("a worker holds episodes to the rules of the project that sent them", async () => {
  const redis = await startRedis();
  await startWorker(redis);
  const forge = forgeProject({
    ".forge/rules.yaml": 'rules: [{ id: frozen, says: No edits., on: { edit: "**" } }]',
  });
  const stage = ["tool-selection", "--stage", "read-first", "--agent", "disciplined"];
  const { stderr, code } = await forge.run(["run", ...stage, "--fail-on", "frozen", "--queue", redis.url]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("--fail-on frozen")]);
});

test("a rate limit and a budget hold across workers", async () => {
  const redis = await startRedis();
  const env = (key) => ({ env: { OPENAI_COMPATIBLE_API_KEY: key } });
  await Promise.all(
    ["one", "two", "three"].map((key) => startWorker(redis, ["--concurrency", "1"], env(key))),
  );
  const { start, args, arrivals, hold, server } = await learnerProject();
  const gate = hold("a");
  const limits = ["--rate-limit", "600", "--budget", "2400"];
  const run = start([...args, "--repeat", "3", ...limits, "--queue", redis.url, "--json"]);
  await waitFor(() => expect(new Set(gate.keys).size).toBe(3));
  const [opened, before] = [performance.now(), arrivals.length];
  gate.open();
  const { stdout } = await run.ended;

  // A busy machine can only make this longer.
  expect(arrivals.at(-1) - opened).toBeGreaterThanOrEqual((arrivals.length - before - 1) * 100);
  // The whole run would take 33 requests of 100 tokens, and no worker more than 11.
  expect(server.requests.length).toBeGreaterThanOrEqual(24);
  expect(server.requests.length).toBeLessThanOrEqual(24 + 2 * 3);
  expect(stdout).toContain('"budget"');
});

test("Ctrl-C stops a run at its workers, and --resume plays only what is left", async () => {
  const redis = await startRedis();
  const worker = await startWorker(redis);
  const { start, run, args, hold, server, folder } = await learnerProject();
  const gate = hold("c");
  const first = start([...args, "--queue", redis.url]);
  await waitFor(() => expect([gate.keys.length, storedEpisodes(folder).length]).toEqual([1, 2]));
  first.child.kill("SIGINT");
  const { code, stderr } = await first.ended;
  expect(code).toBe(130);
  expect(stderr).toMatch(new RegExp(`--resume \\S+ --queue ${redis.url}`));
  await heard(worker, "2 episodes, 2 solved");

  gate.open();
  server.requests.length = 0;
  const resumed = await run(["run", "--resume", "--queue", redis.url, "--json"]);
  expect(server.requests).toHaveLength(6);
  expect(resumed.stdout).toBe((await run([...args, "--json"])).stdout);
});

test("setups travel to a worker, and an agent file's headers don't", async () => {
  const redis = await startRedis();
  await startWorker(redis, [], { env: { PRIVATE: "of-the-worker" } });
  const { write, json, run, args, server } = await learnerProject();
  write({ "old/AGENTS.md": "Be brief.", "new/AGENTS.md": "- [read-before-write] Read first." });
  const { differences } = await json([...args, "--setup", "old", "--setup", "new", "--queue", redis.url]);
  expect(differences[0].setup.faults).toEqual({ "read-before-write": { before: 4, after: 0 } });

  const sent = server.requests.length;
  write({ "a.yaml": `model: openai-compatible:m\nbaseUrl: ${server.url}\nheaders: { x-a: "\${PRIVATE}" }` });
  const { stderr } = await run(["run", "small", "--agent", "a.yaml", "--queue", redis.url]);
  expect([stderr, server.requests.length]).toEqual([expect.stringContaining("same --agent"), sent]);
});
