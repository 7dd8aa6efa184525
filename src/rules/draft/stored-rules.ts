import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { Document, isCollection, isScalar, isSeq, parseDocument, type YAMLMap } from "yaml";
import { readSmallText } from "../../input/small-text.js";
import { openYamlFile } from "../../input/yaml-file.js";
import { RULES_VERSION, rulesFileSchema, type WrittenRule } from "../schema.js";
import { citedPlace } from "../sources.js";
import { shapeOf } from "./draft.js";

/** A project's rules file, to which a draft only ever adds. */
export class StoredRules {
  readonly rules: readonly WrittenRule[];
  /** As it is on disk, if it is there. */
  readonly before: string | undefined;
  private readonly text: string;
  private readonly drafted: readonly string[];

  /** Throws if it is broken, before any model is paid for. */
  constructor(readonly file: string) {
    this.before = existsSync(file) ? readFileSync(file, "utf8") : undefined;
    this.text = this.before === undefined ? "" : readSmallText(file, "YAML");
    const { rules, drafted = [] } = openYamlFile(file, rulesFileSchema, this.text).value;
    this.rules = rules ?? [];
    this.drafted = drafted;
  }

  /** A mark of the words alone stands for every rule that they give. */
  wasDrafted(quote: string, rule?: WrittenRule): boolean {
    return (
      this.drafted.includes(markOf(quote)) || (rule !== undefined && this.drafted.includes(markFor(rule)))
    );
  }

  /** The file's text with these rules at its end. The user's comments stay. */
  with(added: readonly WrittenRule[]): string {
    const parsed: Document = parseDocument(this.text);
    const document = isCollection(parsed.contents) ? parsed : new Document({ version: RULES_VERSION });
    document.commentBefore ??= parsed.commentBefore ?? parsed.comment;
    const known = document.get("rules");
    const list = isSeq(known) && known.items.length > 0 ? known : document.createNode([]);
    for (const rule of added) {
      const node = document.createNode(rule, { aliasDuplicateObjects: false }) as YAMLMap;
      for (const { value } of node.items) if (isCollection(value)) value.flow = true;
      list.add(Object.assign(node, { spaceBefore: list.items.length > 0 }));
    }
    document.set("rules", list);

    const marks = new Set([...this.drafted, ...added.map(markFor)]);
    document.delete("drafted");
    const pair = document.createPair("drafted", [...marks], { flow: true });
    if (isScalar(pair.key)) {
      pair.key.spaceBefore = true;
      pair.key.commentBefore =
        " The rules that have been drafted. A rule that you remove is not proposed again.";
    }
    document.add(pair);
    const text = document.toString({ lineWidth: 0 });
    return this.before?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  }
}

/** A line of a file may give a second rule later. A correction is settled once. */
function markFor(rule: WrittenRule): string {
  const { quote = "", source } = rule;
  return markOf(citedPlace(String(source)) ? `${quote}\n${shapeOf(rule)}` : quote);
}

function markOf(quote: string): string {
  return createHash("sha1").update(quote).digest("base64url").slice(0, 8);
}
