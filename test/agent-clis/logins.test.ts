import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { forgeProject } from "../support/forge.js";
import { pathWithClis } from "./support/run-cli.js";

const TASK = {
  "jobs/curriculum.yaml": "name: jobs\nstages:\n  - { name: only, tasks: [a] }\n",
  "jobs/tasks/a/task.yaml": "prompt: Make a.txt.\nchecks:\n  - { file: a.txt, exists: true }\n",
};
const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", CLAUDE_CODE_MAX_RETRIES: "0" };

/** Runs an episode with the login that `setUp` describes, against a server that notes it and refuses it. */
async function logIn(cli, setUp) {
  const seen = [];
  const server = createServer(({ headers, method }, response) => {
    if (method === "POST") seen.push(headers);
    const error = { type: "authentication_error", message: `Unauthorized: ${headers.authorization}` };
    response.writeHead(401, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { files, env } = setUp(`http://127.0.0.1:${server.address().port}`);
  const project = forgeProject(TASK);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project.home, path)), { recursive: true });
    writeFileSync(join(project.home, path), typeof text === "string" ? text : JSON.stringify(text));
  }
  const args = ["run", "jobs", "--agent", `cli:${cli}`];
  const { stderr } = await project.start(args, { env: { PATH: pathWithClis(), ...QUIET, ...env } }).ended;
  const store = join(project.folder, ".forge");
  const stored = readdirSync(store).filter((name) => name.endsWith(".jsonl"));
  return { headers: seen[0], stderr, stored: readFileSync(join(store, stored[0]), "utf8") };
}

test("Claude Code's key helper works, though what it reads is out of the agent's sight", async () => {
  const { headers, stderr, stored } = await logIn("claude-code", (url) => ({
    files: {
      ".claude/settings.json": { apiKeyHelper: "sh ~/bin/key.sh", env: { ANTHROPIC_BASE_URL: url } },
      "bin/key.sh": "cat ~/vault/key",
      "vault/key": "from-the-company-vault\n",
    },
  }));
  expect(headers).toMatchObject({
    authorization: "Bearer from-the-company-vault",
    "x-api-key": "from-the-company-vault",
  });
  expect(stderr).toMatch(/"show" or "passEnv"/);
  expect(stderr + stored).not.toContain("from-the-company-vault");
});

test("a key helper that fails is named, and no request is sent", async () => {
  const { headers, stderr } = await logIn("claude-code", (url) => ({
    files: {
      ".claude/settings.json": { apiKeyHelper: "echo sealed >&2; exit 4", env: { ANTHROPIC_BASE_URL: url } },
    },
  }));
  expect([headers, stderr]).toEqual([
    undefined,
    expect.stringMatching(/for a key exited with code 4\. sealed/),
  ]);
});

test("Claude Code on Bedrock signs with the profile in ~/.aws", async () => {
  const { headers, stderr } = await logIn("claude-code", (url) => ({
    files: {
      ".claude/settings.json": { env: { CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "work" } },
      ".aws/credentials": "[work]\naws_access_key_id = WORKPROFILE\naws_secret_access_key = made-up\n",
    },
    env: {
      ...{ ANTHROPIC_BEDROCK_BASE_URL: url, AWS_ENDPOINT_URL: url },
      ...{ AWS_REGION: "us-east-1", AWS_EC2_METADATA_DISABLED: "true" },
    },
  }));
  expect(headers.authorization).toContain("Credential=WORKPROFILE/");
  expect(stderr).toContain("can use your AWS credentials");
});

test("an exported key replaces a Claude subscription, and Forge says so first", async () => {
  const claudeAiOauth = {
    accessToken: "plan",
    expiresAt: 4e12,
    scopes: ["user:inference"],
    subscriptionType: "max",
  };
  const { headers, stderr } = await logIn("claude-code", (url) => ({
    files: { ".claude.json": { oauthAccount: {} }, ".claude/.credentials.json": { claudeAiOauth } },
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "an-exported-key" },
  }));
  expect([headers["x-api-key"], headers.authorization]).toEqual(["an-exported-key", undefined]);
  expect(stderr).toMatch(/^cli:claude-code: ANTHROPIC_API_KEY is set/);
});

test("Codex gets the variable that its provider names, and the run doesn't hold it", async () => {
  const { headers, stderr, stored } = await logIn("codex", (url) => ({
    files: {
      ".codex/config.toml": `model_provider = "corp"\nanalytics.enabled = false\n[model_providers.corp]\nname = "Corp"\nbase_url = "${url}/v1"\nenv_key = "CORP_PAT"\n`,
    },
    env: { CORP_PAT: "a-personal-access-code" },
  }));
  expect(headers.authorization).toBe("Bearer a-personal-access-code");
  expect(stderr + stored).not.toContain("a-personal-access-code");
});
