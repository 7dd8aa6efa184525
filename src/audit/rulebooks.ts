import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { mergedRules, type Rule, type Rulebook } from "../behavior/rulebook/rule.js";
import { InputError } from "../input/input-error.js";
import { standingInstructions } from "../rules/instruction-files.js";
import { asPersonal, userRulesFile } from "../rules/load-rules.js";
import { type Project, projectAt, repositoryOnDisk } from "../rules/project.js";
import { memo, memoAll } from "../text/memo.js";
import { normalisePath } from "../trace/paths.js";
import { defaultLocations } from "../transcripts/locations.js";
import { isEpisodePath } from "../workspace/disk-workspace.js";
import { byLayout, lastName } from "./projects.js";
import { dated } from "./rule-dates.js";

const NO_READER = new Error("the reader of rules is not loaded");

/**
 * Finds what each transcript is held to: its project's rules and instructions, and the user's own rules. An agent's
 * own store holds sessions of every project. A transcript from anywhere else is taken to be of the project here, unless
 * the folder that it names is on this machine.
 */
export class Rulebooks {
  private readonly here = projectAt();
  private readonly stores = defaultLocations(process.env, homedir()).map(({ path }) => resolve(path) + sep);
  private readRules: ((file: string) => Rule[]) | undefined;
  private lackedReader = false;

  /** `given` take the place of every rules file. */
  constructor(private readonly given?: readonly Rule[]) {}

  /** The reader takes longer to load than a small audit takes, so `work` starts again if it meets a rules file. */
  async during<Result>(work: () => Promise<Result> | Result): Promise<Result> {
    if (this.readRules !== undefined) return work();
    try {
      const result = await work();
      if (!this.lackedReader) return result;
    } catch (error) {
      if (!this.lackedReader) throw error;
    }
    this.readRules = (await import("../rules/rules-file.js")).readRulesFile;
    return work();
  }

  /** Throws if the rules here, or the user's own, are broken. */
  rulesHere(): Promise<readonly Rule[]> {
    return this.during(() => this.of(this.here.root, ".").rules);
  }

  /** For a session that began in `folder`, and is recorded in `file`. */
  of(folder: string | undefined, file: string): Rulebook {
    return this.books(this.keyOf(folder, file));
  }

  /** Changes whenever the verdicts might, or the project that they count for. */
  stampOf(folder: string | undefined, file: string): string {
    try {
      return this.stamps(this.keyOf(folder, file));
    } catch (error) {
      if (error instanceof InputError) return "broken";
      throw error;
    }
  }

  /** The rules that hold there now, each by its id with a digest of what it checks. */
  ruleStamps(folder: string | undefined, file: string): Record<string, string> {
    try {
      return Object.fromEntries(this.of(folder, file).rules.map((rule) => [rule.id, this.ruleStamp(rule)]));
    } catch (error) {
      if (error instanceof InputError) return {};
      throw error;
    }
  }

  private readonly ruleStamp = memoAll((rule: Rule) => digest({ ...rule, source: undefined }));

  private keyOf(folder: string | undefined, file: string): string {
    return JSON.stringify([folder, this.stores.some((store) => (resolve(file) + sep).startsWith(store))]);
  }

  private readonly books = memo((key): Rulebook => {
    const [folder, isStored]: [string | null, boolean] = JSON.parse(key);
    const isEpisode = folder === null || isEpisodePath(folder);
    const { project, roots } = isEpisode
      ? { project: isStored ? undefined : this.here, roots: undefined }
      : this.find(folder, isStored);
    const ofProject = () => (project?.rulesFile ? this.projectRules(project.rulesFile) : []);
    return {
      rules: this.given ?? mergedRules(ofProject(), this.ownRules(userRulesFile())),
      roots,
      instructions: project && !isEpisode ? this.instructions(project.root) : [],
    };
  });

  private readonly stamps = memo((key): string => {
    const { rules, roots, instructions } = this.books(key);
    const [folder]: [string | null] = JSON.parse(key);
    return digest([rules, rules.length > 0 && roots, instructions, folder && repositoryOnDisk(folder)]);
  });

  private readonly projectRules = memo((file) => dated(this.read(file), dirname(dirname(file)), file));
  private readonly ownRules = memo((file) => (existsSync(file) ? asPersonal(this.read(file)) : []));
  private readonly instructions = memo((root): string[] => {
    try {
      return standingInstructions(root);
    } catch {
      // A folder that can't be listed excuses nothing.
      return [];
    }
  });

  private read(file: string): Rule[] {
    if (this.readRules !== undefined) return this.readRules(file);
    this.lackedReader = true;
    throw NO_READER;
  }

  private find(written: string, isStored: boolean): { project?: Project; roots?: string[] } {
    const folder = normalisePath(written);
    if (existsSync(folder)) {
      const project = projectAt(folder);
      return { project, roots: project.roots };
    }
    // A worktree that has been removed, or a folder of another machine's.
    const layout = byLayout(folder);
    const isWorktree = layout.folder !== folder;
    const left = isWorktree && !layout.nameOnly && existsSync(layout.folder) ? layout.folder : undefined;
    const name = lastName(repositoryOnDisk(this.here.root) ?? this.here.root);
    const top = isWorktree ? undefined : this.topOf(folder, name);
    const isHere = !isStored || top !== undefined || lastName(layout.folder) === name;
    const project = left === undefined ? (isHere ? this.here : undefined) : projectAt(left);
    return { project, roots: isWorktree && !layout.nameOnly ? [folder, layout.folder] : [top ?? folder] };
  }

  /** The start of `folder` that has the project's name, if the rest is a folder of the project here. */
  private topOf(folder: string, name: string): string | undefined {
    const end = `${folder}/`.lastIndexOf(`/${name}/`) + name.length + 1;
    return end > name.length && existsSync(join(this.here.root, folder.slice(end)))
      ? folder.slice(0, end)
      : undefined;
  }
}

function digest(value: unknown): string {
  return createHash("sha1").update(JSON.stringify(value)).digest("hex");
}
