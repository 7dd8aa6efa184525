import { spawn } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { codexHooks } from "../../../src/guard/install/codex-hooks.js";
import { type Script, startScriptedServer } from "../../support/scripted-server.js";
import { type CliName, type Move, offersTools, playing } from "./moves.js";

/** A PATH that holds the real CLIs. Only given out where they can reach nothing but loopback. */
export function pathWithClis(): string {
  const { AGENT_CLIS, PATH } = process.env;
  if (AGENT_CLIS === undefined || Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
    throw new Error("Start this suite with `npm run test:agent-clis`, which cuts it off from the network.");
  }
  return [AGENT_CLIS, PATH].join(delimiter);
}

/** A scripted model that closes when the test ends. */
export async function startModel(script: Script) {
  const server = await startScriptedServer(script);
  onTestFinished(() => server.close());
  return server;
}

interface Launch {
  argv: string[];
  env: Record<string, string>;
}

const codex = (url: string, ...model: string[]): Launch => ({
  argv: [
    ...["codex", "exec", "--json", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
    ...[...model, "-c", "model_provider=scripted", "-c", "analytics.enabled=false"],
    ...["-c", "approval_policy=never", "-c", "features.plugins=false", "-c", "features.apps=false"],
    ...["-c", `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`],
  ],
  env: {},
});

const opencode = (url: string, ...command: string[]): Launch => ({
  argv: [...command, "--format", "json", "--auto", "--model", "scripted/model", "--title", "Test"],
  env: {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      share: "disabled",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1` },
          models: { model: {} },
        },
      },
    }),
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // It fetches its plugin package into each settings folder, which has no registry to come from here.
    npm_config_offline: "true",
  },
});

/** Every permission is granted, and no settings file is written: those are left for a test to fill. */
const LAUNCHES: Record<CliName, (url: string, temp: string) => Launch> = {
  "claude-code": (url) => ({
    argv: [
      ...["claude", "-p", "--output-format", "stream-json", "--verbose", "--include-hook-events"],
      ...["--permission-mode", "acceptEdits", "--allowedTools=Bash,Read,Edit,Write"],
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  codex: (url) => codex(url, "-m", "gpt-5.5"),
  "codex-default": (url) => codex(url),
  gemini: (url, temp) => {
    const defaults = join(temp, "gemini-defaults.json");
    writeFileSync(
      defaults,
      JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    );
    return {
      argv: ["gemini", "--output-format", "stream-json", "--approval-mode", "yolo", "-m", "gemini-2.5-pro"],
      env: {
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_API_KEY: "scripted",
        GEMINI_CLI_AUTH_OVERRIDE: "gemini-api-key",
        GEMINI_CLI_SYSTEM_DEFAULTS_PATH: defaults,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },
  opencode: (url) => opencode(url, "opencode", "run"),
  opencode2: (url) => opencode(url, "opencode2", "run", "--standalone"),
  copilot: (url) => ({
    argv: [
      "copilot",
      "--allow-all-tools",
      "--allow-all-paths",
      "--no-auto-update",
      "--output-format",
      "json",
    ],
    env: { COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "scripted", COPILOT_OFFLINE: "true" },
  }),
};

export interface CliRun {
  moves: readonly Move[];
  prompt?: string;
  /** After the CLI's usual ones. */
  args?: string[];
  env?: Record<string, string>;
}

/**
 * Runs a real CLI headless in a `forgeProject`, with its HOME and a cleared environment, against a model that
 * makes the moves. `requests` are those of the conversation: the one at index N follows N moves.
 */
export async function runCli(
  cli: CliName,
  { folder, home, temp }: { folder: string; home: string; temp: string },
  { moves, prompt = "Do the task.", args = [], env = {} }: CliRun,
) {
  const model = await startModel(playing(cli, moves));
  const launch = LAUNCHES[cli](model.url, temp);
  const [program = "", ...usual] = launch.argv;
  const child = spawn(program, [...usual, ...args], {
    cwd: folder,
    env: { PATH: pathWithClis(), HOME: home, TMPDIR: temp, SHELL: "/bin/bash", ...launch.env, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.on("error", () => {}).end(prompt);
  const [stdout, stderr, code] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    new Promise<number | null>((resolve, reject) => child.on("exit", resolve).on("error", reject)),
  ]);
  const requests = model.requests.filter(offersTools);
  return { code, stdout, stderr, requests, rejections: model.rejections };
}

/** What a user does in Codex's /hooks. */
export async function trustCodexHooks({ folder, home }) {
  const env = { PATH: pathWithClis(), HOME: home };
  for (const { key, currentHash } of await codexHooks("codex", { root: folder, env }))
    appendFileSync(
      join(home, ".codex/config.toml"),
      `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
    );
}
