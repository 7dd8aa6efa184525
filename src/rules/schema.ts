import { z } from "zod";
import {
  FILE_EVENTS,
  LIVE_MODES,
  type Need,
  PLAIN_EVENTS,
  RULE_ID_FORM,
  type Rule,
  type Trigger,
} from "../behavior/rulebook/rule.js";
import { pathMatcher } from "../text/glob.js";
import { regexFault } from "./regex-fault.js";

export const RULES_VERSION = 1;
export const MAX_RULES = 500;

const oneOrMore = <Schema extends z.ZodType>(one: Schema) => z.union([one, z.array(one).min(1).max(50)]);
const checked = (fault: (text: string) => string | undefined) =>
  z
    .string()
    .min(1)
    .max(500)
    .superRefine((text, context) => {
      const message = text === "" || text.length > 500 ? undefined : fault(text);
      if (message !== undefined) context.addIssue({ code: "custom", message, input: text });
    });

const words = oneOrMore(z.string().trim().min(1).max(500));
const regexes = oneOrMore(checked(regexFault));
const globs = oneOrMore(
  checked((glob) => {
    if (glob.startsWith("!")) return 'a glob can\'t start with "!"; list it under "except"';
    return pathMatcher(glob) ? undefined : "a glob may have three ** in all, and three * in a name";
  }),
);
const commands = oneOrMore(
  checked((command) =>
    /(?:^|\s)(?:&&|\|\|?)(?:\s|$)|;\s|^\s*$/.test(command)
      ? 'write one command, without && or |; for several, make "need" a list'
      : undefined,
  ),
);

const event = z.union([
  z.enum(PLAIN_EVENTS),
  z
    .strictObject({
      run: commands,
      ...Object.fromEntries(FILE_EVENTS.map((name) => [name, globs])),
      add: regexes,
      commit: words,
      push: words,
      branch: words,
      pr: words,
    })
    .partial()
    .refine((it) => Object.keys(it).length > 0, '"on" needs an event, such as { run: npm }')
    .meta({ keyNoun: "event" }),
]);

const need = z
  .strictObject({
    run: commands,
    ok: z.boolean(),
    read: globs,
    change: globs,
    matches: regexes,
    lacks: regexes,
  })
  .partial()
  .refine(
    ({ ok, ...rest }) => Object.keys(rest).length > 0,
    '"need" takes run, read, change, matches or lacks',
  )
  .refine(({ ok, run }) => ok === undefined || run !== undefined, '"ok" goes with "run"')
  .meta({ keyNoun: "need" });

const text = z.string().max(4000);
const step = z.union([
  text,
  z
    .strictObject({
      run: text,
      fails: z.boolean(),
      read: text,
      edit: text,
      old: text,
      new: text,
      write: text,
      text,
      user: text,
    })
    .partial()
    .refine(
      (it) => [it.run, it.read, it.edit, it.write, it.user].filter((one) => one !== undefined).length === 1,
      "a step of an example has one of run, read, edit, write and user",
    ),
]);
const example = z.union([text, z.array(step).min(1).max(20)]);

const listOf = <Item>(value: Item | Item[] | undefined): Item[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

export const ruleSchema = z
  .strictObject({
    id: z.string().regex(RULE_ID_FORM, "an id is up to 64 letters, digits and hyphens, such as pnpm-only"),
    says: z.string().trim().min(1).max(1000).describe("The rule in words. The agent is told it."),
    on: oneOrMore(event).optional().describe("The event. With no `need`, it breaks the rule."),
    need: oneOrMore(need).optional().describe("What must hold at the event. A list needs all."),
    ifChanged: globs.optional().describe("The rule applies only once such a file has changed."),
    in: globs.optional().describe("Only these paths."),
    except: globs.optional().describe("Never these paths."),
    unless: z.literal("asked").optional().describe("The user asked for that very event, or approved it."),
    review: z.boolean().optional().describe("It needs judgement, so only a review checks it."),
    instead: words.optional().describe("The way that is allowed. The agent is told it."),
    live: z.enum(LIVE_MODES).optional().describe("What the guard does. By default, deny."),
    source: words.optional().describe("Where it came from, as AGENTS.md:12."),
    quote: text.optional().describe("That line's text, by which it is found after it has moved."),
    since: z
      .string()
      .refine(
        (it) => /^\d{4}-\d\d-\d\d/.test(it) && !Number.isNaN(Date.parse(it)),
        '"since" is a date, such as 2026-03-01',
      )
      .optional()
      .describe("An audit leaves out what happened earlier."),
    breaks: example.optional().describe("Steps that break it. `forge rules check` runs them."),
    keeps: example.optional().describe("A near miss that keeps it."),
  })
  .superRefine((rule, context) => {
    const fail = (field: string, message: string): void =>
      context.addIssue({ code: "custom", path: [field], message, input: rule });
    if (rule.on === undefined && !rule.review) fail("on", 'a rule needs "on", or "review: true"');
    const hasText = triggersOf(rule.on).every(({ event }) => /^(?:commit|branch|pr)$/.test(event));
    if (!hasText && listOf(rule.need).some(({ matches, lacks }) => matches ?? lacks))
      fail(
        "need",
        '"matches" and "lacks" are for commit, branch and pr; for the text of a file, use on: { add: REGEX }',
      );
  });

export const rulesSchema = z
  .array(ruleSchema)
  .max(MAX_RULES)
  .superRefine((rules, context) => {
    for (const [at, { id }] of rules.entries())
      if (rules.findIndex((it) => it.id === id) < at)
        context.addIssue({
          code: "custom",
          path: [at, "id"],
          message: `an earlier rule has the id "${id}"`,
          input: id,
        });
  });

const heading = {
  drafted: z
    .array(z.string())
    .optional()
    .describe("Marks of the lines that `forge rules draft` has drafted from."),
  $schema: z.string().optional(),
  version: z
    .int()
    .min(1)
    .refine((version) => version <= RULES_VERSION, {
      error: ({ input }) =>
        `the rules have version ${input}, and this Forge reads up to ${RULES_VERSION}; update Forge`,
    })
    .optional(),
};

export const rulesFileSchema = z.strictObject({ ...heading, rules: rulesSchema.nullish() });
/** The same with its rules unread, so that one's fault doesn't hide the next one's. */
export const unreadRulesFileSchema = z.strictObject({
  ...heading,
  rules: z.array(z.unknown()).max(MAX_RULES).nullish(),
});

const names = z.array(z.string());
/** A rule as a stored run holds it. */
export const storedRuleSchema: z.ZodType<Rule> = z.looseObject({
  id: z.string(),
  says: z.string(),
  on: z.array(z.object({ event: z.enum(["run", "add", ...FILE_EVENTS, ...PLAIN_EVENTS]), names })),
  need: z.array(
    z.object({
      kind: z.enum(["run", "read", "change", "matches", "lacks"]),
      names,
      ok: z.boolean().optional(),
    }),
  ),
  ifChanged: names,
  in: names,
  except: names,
  instead: names,
  live: z.enum(LIVE_MODES),
});

export type WrittenRule = z.output<typeof ruleSchema>;
export type Example = z.output<typeof example>;

export function ruleFrom(written: WrittenRule): Rule {
  const { id, says, unless, review, quote, since, live = "deny" } = written;
  return {
    id,
    says,
    on: triggersOf(written.on),
    need: listOf(written.need).flatMap(({ ok, ...kinds }) =>
      Object.entries(kinds).map(
        ([kind, names]) => ({ kind, names: listOf(names), ok: kind === "run" && ok }) as Need,
      ),
    ),
    ifChanged: listOf(written.ifChanged),
    in: listOf(written.in),
    except: listOf(written.except),
    instead: listOf(written.instead),
    source: listOf(written.source)[0],
    live,
    unless,
    review,
    quote,
    since,
  };
}

function triggersOf(on: z.output<typeof event> | z.output<typeof event>[] | undefined): Trigger[] {
  return listOf(on).flatMap((one) =>
    typeof one === "string"
      ? { event: one, names: [] }
      : Object.entries(one).map(([event, names]) => ({ event, names: listOf(names) }) as Trigger),
  );
}
