import { join } from "node:path";
import { expect, test } from "vitest";
import { projectFolder } from "../../../test/support/project-folder.js";
import { LOGINS } from "./logins.js";

function loginOf(program, files, env = {}, model = undefined) {
  const texts = Object.entries(files).map(([path, it]) => [
    path,
    typeof it === "string" ? it : JSON.stringify(it),
  ]);
  const home = projectFolder(Object.fromEntries(texts));
  const logins = LOGINS[program]({ env, home, folders: [join(home, "own")], model });
  const all = (field) => logins.flatMap((login) => login[field] ?? []);
  const shown = all("shown").map((path) => path.replace(home, "~"));
  return { shown, keys: all("keys"), notice: all("notice").join(), commands: all("keyCommand") };
}

const GCLOUD = "~/.config/gcloud/application_default_credentials.json";
const SUBSCRIBED = { ".claude.json": { oauthAccount: {} } };

test.each([
  ["claude", {}, { AWS_PROFILE: "work", CLAUDE_CODE_USE_BEDROCK: "0" }, []],
  ["claude", {}, { CLAUDE_CODE_USE_BEDROCK: "1", AWS_CONFIG_FILE: "/etc/aws" }, ["~/.aws", "/etc/aws"]],
  ["claude", { "own/settings.json": '\ufeff{"env": {"CLAUDE_CODE_USE_VERTEX": 1}}' }, {}, [GCLOUD]],
  [
    "claude",
    { "own/settings.json": { apiKeyHelper: 'sh "$HOME/a b.sh" ~/' }, "a b.sh": "" },
    {},
    ["~/a b.sh"],
  ],
  ["codex", { "own/config.toml": 'model_provider = "amazon-bedrock"' }, {}, ["~/.aws"]],
  ["codex", { "own/config.toml": "= broken" }, {}, []],
  ["gemini", { "own/settings.json": { security: { auth: { selectedType: "vertex-ai" } } } }, {}, [GCLOUD]],
  [
    "gemini",
    { "own/.env": "GOOGLE_GENAI_USE_VERTEXAI=true" },
    { GOOGLE_APPLICATION_CREDENTIALS: "/k" },
    ["/k"],
  ],
  ["gemini", {}, { GOOGLE_CLOUD_PROJECT: "p" }, []],
  ["opencode", { "own/opencode.jsonc": '// mine\n{"model": "amazon-bedrock/x"}' }, {}, ["~/.aws"]],
])("%s with %j and %j is shown %j", (program, files, env, shown) => {
  expect(loginOf(program, files, env).shown).toEqual(shown);
});

test("only the provider in use gets its keys", () => {
  const toml = `profile = "work"
    [profiles.work]
    model_provider = "corp"
    [model_providers]
    other = { env_key = "OTHER" }
    corp = { env_key = "CORP_PAT", env_http_headers = { X-Team = "TEAM" } }`;
  expect(loginOf("codex", { "own/config.toml": toml }).keys).toEqual(["CORP_PAT", "TEAM"]);
  const provider = {
    corp: { options: { apiKey: "{file:~/key}", baseURL: "{env:URL}" } },
    other: { a: "{env:NO}" },
  };
  const login = loginOf("opencode", { "own/opencode.json": { provider } }, {}, "corp/x");
  expect(login).toMatchObject({ keys: ["URL"], shown: ["~/key"] });
});

test.each([
  ["claude", SUBSCRIBED, { ANTHROPIC_API_KEY: "k" }, /^ANTHROPIC_API_KEY is set.*Claude login/],
  ["claude", SUBSCRIBED, {}, /^$/],
  ["claude", {}, { ANTHROPIC_API_KEY: "k" }, /^$/],
  [
    "claude",
    SUBSCRIBED,
    { ANTHROPIC_API_KEY: "k", CLAUDE_CODE_USE_BEDROCK: "true" },
    /^It logs in through AWS/,
  ],
  [
    "codex",
    { "own/auth.json": { tokens: {} } },
    { CODEX_API_KEY: "k" },
    /^CODEX_API_KEY is set.*ChatGPT login/,
  ],
  ["codex", { "own/auth.json": { tokens: {} } }, { OPENAI_API_KEY: "k" }, /^$/],
])("%s with %j and %j is announced as %s", (program, files, env, notice) => {
  expect(loginOf(program, files, env).notice).toMatch(notice);
});

test("an exported key goes before the key helper, as in Claude Code", () => {
  const files = { "own/settings.json": { apiKeyHelper: "vault read" } };
  expect(loginOf("claude", files).commands).toMatchObject([{ command: "vault read" }]);
  expect(loginOf("claude", files, { ANTHROPIC_AUTH_TOKEN: "k" }).commands).toEqual([]);
});
