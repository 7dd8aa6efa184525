import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { smallCurriculumFiles } from "../support/small-curriculum.js";
import { heard, learnerProject, startWorker, storedEpisodes, waitFor } from "./support/cluster.js";
import { startRedis } from "./support/redis.js";

const KEY = "worker-key-0123456789";
const details = (stdout) =>
  Object.fromEntries(
    JSON.parse(stdout).agents.map(({ agent, stages }) => [agent, stages[0].episodes[0].detail]),
  );

test("no key passes through Redis, even one that the provider echoes, and the run needs none", async () => {
  const redis = await startRedis("--appendonly", "yes", "--appendfsync", "always");
  await startWorker(redis, [], { env: { MINIMAX_API_KEY: KEY, OPENAI_API_KEY: "wrong-key-0123456789" } });
  const { run, server } = await learnerProject({ key: KEY });
  const agents = ["--agent", "minimax:m", "--agent", "openai:m"];
  const { stdout } = await run(
    ["run", "small", ...agents, "--base-url", server.url, "--queue", redis.url, "--json"],
    {
      env: { OPENAI_API_KEY: "runs-key-0123456789" },
    },
  );

  expect(JSON.parse(stdout).agents.map(({ score }) => score === null)).toEqual([false, true]);
  expect(redis.journal()).toContain("Incorrect API key provided");
  expect(redis.journal()).not.toContain("key-0123456789");
});

test("a worker sends no key, loads no code and runs no bare command on a run's word alone", async () => {
  const redis = await startRedis();
  const { run, write, server, folder } = await learnerProject();
  // This is the test's own server, under a name that a worker doesn't take for its loopback.
  const elsewhere = new URL(server.url.replace("127.0.0.1", "[::ffff:127.0.0.1]"));
  const files = { "own.yaml": "module: loop.mjs", "loop.mjs": 'export default async () => "Nothing done.";' };
  write({
    ...files,
    ...smallCurriculumFiles("commands", "setup: ['true']"),
    "host.yaml": `model: openai:m\nbaseUrl: ${elsewhere}`,
    "key.yaml": `model: openai:m\nbaseUrl: ${server.url}\nkeyEnv: DATABASE_PASSWORD`,
  });
  // As on a kernel that refuses bubblewrap.
  writeFileSync(join(folder, "bwrap"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const env = { OPENAI_API_KEY: KEY, DATABASE_PASSWORD: KEY, PATH: `${folder}:${process.env.PATH}` };
  const queued = (...args) => run(["run", ...args, "--stage", "first", "--queue", redis.url, "--json"]);
  const both = async () => {
    const agents = ["host.yaml", "key.yaml", "own.yaml"].flatMap((file) => ["--agent", file]);
    const runs = await Promise.all([queued("small", ...agents), queued("commands", "--agent", "minimal")]);
    return Object.assign({}, ...runs.map(({ stdout }) => details(stdout)));
  };

  const wary = await startWorker(redis, [], { env, files });
  expect(await both()).toEqual({
    host: expect.stringContaining(`--allow-host ${elsewhere.host}`),
    key: expect.stringContaining("--allow-key DATABASE_PASSWORD"),
    own: expect.stringContaining("the same --agent"),
    minimal: expect.stringContaining("--allow-unsandboxed"),
  });
  expect(server.requests).toEqual([]);

  wary.child.kill("SIGTERM");
  await wary.ended;
  const granted = ["--allow-host", elsewhere.host, "--allow-key", "DATABASE_PASSWORD", "--allow-unsandboxed"];
  await startWorker(redis, [...granted, "--agent", "own.yaml"], { env, files });
  expect(await both()).toEqual({ host: undefined, key: undefined, own: undefined, minimal: undefined });
});

test("a worker refuses a run of a newer version by name, and junk in Redis stops neither side", async () => {
  const redis = await startRedis();
  const { start, args, folder } = await learnerProject();
  const queued = start([...args, "--queue", redis.url]);
  await heard(queued, "Waiting for a worker");
  const [key] = await redis.call("keys", "forge:run:*:order");
  const order = { ...JSON.parse(await redis.call("get", key)), version: 99, forge: "9.0.0" };
  await redis.call("set", key, JSON.stringify(order), "KEEPTTL");
  const job = `${key.split(":")[2]}-1`;
  const episode = { score: 1, tokens: { input: 0, output: 0 } };
  const malformed = JSON.stringify({ type: "episode", job, attempt: "a", index: 0, origin: "ran", episode });
  const inbox = key.replace(/order$/, "inbox");
  await redis.call("rpush", inbox, "{", "null", malformed);
  await waitFor(async () => expect(await redis.call("llen", inbox)).toBe(0));

  await startWorker(redis);
  const { code, stderr } = await queued.ended;
  expect(stderr).toMatch(/from Forge 9\.0\.0 \(queue format version 99\).*Install the same Forge on both/);
  expect(code).toBe(2);
  expect(storedEpisodes(folder)).toEqual([]);
});
