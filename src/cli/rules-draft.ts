import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Asker, NoAnswer, openAsker } from "../agent/ask.js";
import { applyChange, type FileChange } from "../guard/install/installation.js";
import { InputError } from "../input/input-error.js";
import { type DraftReport, renderDraft } from "../report/rules.js";
import { type Document, instructionPaths, readDocuments } from "../rules/draft/documents.js";
import { type Draft, draftRules, type Reply, replySchema } from "../rules/draft/draft.js";
import { StoredRules } from "../rules/draft/stored-rules.js";
import { folderTree } from "../rules/instruction-files.js";
import { PROJECT_RULES, projectAt } from "../rules/project.js";
import { MAX_RULES, ruleFrom, type WrittenRule } from "../rules/schema.js";
import { hasLostSource } from "../rules/sources.js";
import { excerpt } from "../text/excerpt.js";
import { plural } from "../text/plural.js";
import { safeValue } from "../text/safe-value.js";
import { SCHEMA } from "../training/result.js";
import { askGit } from "../workspace/git.js";
import { ownPackage } from "../workspace/own-package.js";
import { agrees, hasTerminal } from "./ask-line.js";
import { EXIT } from "./exit.js";
import { printJson, printLines, printNote, stdoutTerminal } from "./output.js";
import { firingsOf } from "./rules-history.js";

export interface DraftFlags {
  agent: string;
  baseUrl?: string;
  history?: string[] | false;
  fromAudit?: string[] | true;
  write?: boolean;
  json?: boolean;
}

/** What a draft is made from. */
export interface Material {
  documents: Document[];
  /** The project's files. */
  paths: string[];
  /** What the documents are, if not instruction files. */
  what?: string;
  /** Has the last word on the proposals. `known` are those that the user has already. */
  settle?(draft: Draft, known: readonly WrittenRule[]): void;
}

export function documentsHere(named: readonly string[] = []): Material {
  const { root } = projectAt();
  // Git knows which folders hold other people's code. A person's own instructions are often ignored by it.
  const listed = askGit(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const paths = listed?.split("\0").filter(Boolean) ?? folderTree(root).paths;
  const own = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", ".cursorrules"];
  return { documents: readDocuments(root, instructionPaths([...own, ...paths]), named), paths };
}

export async function draft(files: readonly string[], flags: DraftFlags): Promise<void> {
  const { fromAudit } = flags;
  if (fromAudit && files.length > 0)
    throw new InputError("give instruction files or --from-audit, not both.");
  const found = documentsHere(files);
  if (found.documents.length === 0 && !fromAudit)
    throw new InputError("there is no instruction file here with any text, such as AGENTS.md. Name one.");
  const asker = await askerFor(flags);
  if (fromAudit) {
    const { repeatedCorrections } = await import("./rules-from-audit.js");
    Object.assign(
      found,
      await repeatedCorrections(fromAudit === true ? [] : fromAudit, flags, asker.destination),
    );
  }
  const { report, change } = await drafted(found, asker, flags.history);
  if (!flags.json) printLines(renderDraft(report, stdoutTerminal()));
  const mayAsk = !flags.json && hasTerminal();
  const question = `Add ${plural(report.rules.length, "rule")} to ${PROJECT_RULES}?`;
  const written = change !== undefined && (flags.write === true || (mayAsk && (await agrees(question))));
  if (written) applyChange(change);
  if (flags.json) printJson({ schema: SCHEMA, ...safeValue(report), written });
  if (written)
    printNote(`Added ${plural(report.rules.length, "rule")} to ${PROJECT_RULES}. Next: forge guard replay`);
  else if (change) printNote("Nothing was stored. Add --write to store these rules.");
  if (written && askGit(projectAt().root, ["check-ignore", "-q", PROJECT_RULES]) !== undefined)
    printNote(`Git ignores ${PROJECT_RULES}. To share it, run: forge init`);
  if (report.unread.length > 0) process.exitCode = EXIT.badInput;
}

export async function askerFor({ agent, baseUrl }: Pick<DraftFlags, "agent" | "baseUrl">): Promise<Asker> {
  const asker = await openAsker(agent, { baseUrl, env: process.env });
  for (const notice of asker.notices) printNote(notice);
  return asker;
}

/** Nothing is written here. `change` is absent if there is no new rule. */
export async function drafted(
  { documents, paths, what = plural(documents.length, "instruction file"), settle }: Material,
  asker: Asker,
  history: DraftFlags["history"],
): Promise<{ report: DraftReport; change?: FileChange }> {
  const { root } = projectAt();
  const stored = new StoredRules(join(root, PROJECT_RULES));
  const system = readFileSync(join(ownPackage(), "prompts", "draft-rules.md"), "utf8");
  const ask = (prompt: string): Promise<Reply | string> =>
    asker.ask({ system, prompt, schema: replySchema }).catch((error) => {
      if (!(error instanceof NoAnswer)) throw error;
      if (error.kind === "down")
        throw new InputError(`${excerpt(asker.name)} gave no answer: ${error.message}`);
      return excerpt(error.message, 400);
    });
  if (documents.length > 0) printNote(`Sending ${what} to ${excerpt(asker.destination, 200)}.`);
  const wasDrafted = (rule: WrittenRule): boolean => stored.wasDrafted(rule.quote ?? "", rule);
  const known: WrittenRule[] = [];
  const onKnown = (rule: WrittenRule): void => void known.push(rule);
  const proposed = await draftRules(documents, { ask, paths, existing: stored.rules, wasDrafted, onKnown });
  settle?.(proposed, known);
  for (const { id, source } of proposed.rules.splice(MAX_RULES - stored.rules.length))
    proposed.dropped.push({ id, file: String(source), cause: `a file may hold ${MAX_RULES} rules` });

  const { rules } = proposed;
  const isReplayed = history !== false && rules.length > 0;
  const report: DraftReport = {
    ...proposed,
    history: isReplayed ? await firingsOf(rules.map(ruleFrom), history) : undefined,
    kept: stored.rules.map(({ id }) => id),
    lostSource: stored.rules.map(ruleFrom).flatMap((rule) => (hasLostSource(rule, root) ? rule.id : [])),
  };
  const { file, before } = stored;
  return { report, change: rules.length > 0 ? { file, before, after: stored.with(rules) } : undefined };
}
