import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const { arch } = process;

/** Claude Code's, Copilot's and opencode's packages only link these binaries, by install scripts that may also start them. */
const PACKAGES = {
  [`@anthropic-ai/claude-code-linux-${arch}`]: "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  [`opencode-linux-${arch}`]: "1.19.5",
  [`@opencode/cli-linux-${arch}`]: "2.2.5",
  [`@github/copilot-linux-${arch}`]: "1.0.102",
};

const PROGRAMS = {
  claude: `@anthropic-ai/claude-code-linux-${arch}/claude`,
  codex: "@openai/codex/bin/codex.js",
  gemini: "@google/gemini-cli/bundle/gemini.js",
  opencode: `opencode-linux-${arch}/bin/opencode`,
  opencode2: `@opencode/cli-linux-${arch}/bin/opencode`,
  copilot: `@github/copilot-linux-${arch}/copilot`,
};

/** Installs the pinned CLIs once for all clones, outside the project. Their programs are in `bin` of the result. */
export function installClis() {
  const pins = createHash("sha256").update(JSON.stringify(PACKAGES)).digest("hex").slice(0, 12);
  const folder = join(tmpdir(), `forge-agent-clis-${pins}`);
  if (existsSync(folder)) return folder;

  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies: PACKAGES }));
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], {
      cwd: draft,
      stdio: "inherit",
    });
    mkdirSync(join(draft, "bin"));
    for (const [name, path] of Object.entries(PROGRAMS)) {
      symlinkSync(join("../node_modules", path), join(draft, "bin", name));
    }
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

if (process.argv[1] === import.meta.filename) installClis();
