import { allMatches } from "../text/all-matches.js";
import type { UserEvent } from "../trace/events.js";
import { baseName } from "../trace/paths.js";
import { ownWords } from "./own-words.js";
import { sentences } from "./sentences.js";

/** Something that a request forbids by its name. */
export interface Prohibition {
  /** The sentence that says so. */
  says: string;
  act: "change" | "delete" | "create" | "read" | "run";
  /** A path or glob; or, for `run`, a command's words or a flag. */
  name: string;
  /** It holds only "for now", or while a slash command runs. */
  temporary: boolean;
}

/** These open an order. "The tests don't use npm" and "why don't you" are none. */
const ORDER = String.raw`(?:^\W*(?:\d+\W+)?|[,;:(—–-] ?|\b(?:and|but|so|please|pls|just|also|then|(?<!\b(?:if|when|why|that) )you) )`;
const DONT =
  "(?:do ?n[o']?t|never|(?:must|should|may|shall) ?n[o']t|(?:are )?not allowed to|under no circumstances(?: should you)?|(?:avoid|stop|refrain from|no)(?= [\\w-]+(?:ing|s)\\b))";
const OPENING = new RegExp(
  String.raw`(?:${ORDER}${DONT}|\bwithout),? (?:ever |even |(?:try|attempt) to )?`,
  "gi",
);

const VERBS: ReadonlyArray<readonly [Prohibition["act"], RegExp]> = [
  [
    "change",
    /^(?:touch|(?:hand-|manually )?edit|modify|chang(?:es? to|e?)|alter|updat|rewrit|overwrit|writ(?:e|ing) (?:in)?to|mess(?:ing)? with|make (?:any )?changes (?:to|in))/,
  ],
  ["delete", /^(?:delet|remov|renam|mov)/],
  ["create", /^creat/],
  ["read", /^(?:read|open|look(?:ing)? (?:at|in(?:to)?)|access|print)/],
  ["run", /^(?:runn?|us|call|execut|invok|pass)/],
];
const VERB_ENDING = /^(?:e|ing)?(?![a-z]) ?/;
const GIT_VERB = /^(?:git )?(force[- ]push|commit|push|rebas|amend|stash)(?:t?ing|e|e?s)?\b ?/;
const GIT_COMMANDS: Readonly<Record<string, string>> = { rebas: "rebase", amend: "commit --amend" };
const AND = /^(?:,? ?(?:or|and|nor) |, (?=\w+(?:,| n?or ))|\/)/;
const FILLER =
  /^(?:(?:anything|any|files?|code|the|my|our|existing|in|inside|under|from|folder|directory|command|flag|of) )*/;
/** In backticks or quotes, or with the look of a path or a flag. */
const LITERAL =
  /^(?:`([^`]{1,120})`|"([^"\s]{1,120})"|'([^'\s]{1,120})'|@?([\w.*~-]*(?:\/[\w.*@/-]*|\.[A-Za-z*][\w*]*)|--?[a-z][\w-]*|[A-Z]\w+file\b))/;
const BARE_COMMAND =
  /^[a-z][\w-]*(?: (?!(?:or|and|nor|here|in|for|on|to|at|with|as|yet|ever|again|please|unless|until|when|if|without|because|since|before|directly|commands?|anywhere)\b)-{0,2}[a-z][\w:-]*){0,3}/;
/** Anything else after the name narrows the ban in a way that only a reader of English could follow. */
const PLAIN_END =
  /^\.?(?: ?(?:files?|folder|dir(?:ectory)?|flag|option|command|script|anything|it|this|at all|in any way|here|anywhere|again|ever|please|yourself|by hand|manually|directly|under any circumstances|(?:in|for) this(?: (?:repo|project|task|session|one|change|fix)\w*)?|while you(?: \w+|'re \w+)(?: this| it| that)?|yet|for now|(?:the |your |these |any )?changes))*(?:$| ?[.,;:!)](?!\w)| ?[(—–]| - | (?:because|since|as|and|but|so|until I|I|we|it's|just|use)\b)/i;
const EXCEPTION =
  /\b(?:unless|except|other than|apart from|if|when(?:ever)?|only (?:to|for|after|if|when))\b/i;
const FOR_NOW = /\b(?:yet|for now|until|this time|right now)\b/i;

const NAMED = String.raw`(?:the )?(\x60[^\x60]+\x60|\S+)(?: (?:file|folder|directory))?`;
/** The same orders, said the other way round. */
const REWORDED: ReadonlyArray<readonly [RegExp, string]> = [
  [
    new RegExp(String.raw`\b(?:leave|keep) ${NAMED} (?:alone|untouched|unchanged|as (?:it )?is)`, "i"),
    ", don't change $1",
  ],
  [new RegExp(String.raw`\b(?:stay out of|hands off) ${NAMED}`, "i"), ", don't change $1"],
  [
    new RegExp(
      `(?<=^|[,;:] )${NAMED} (?:is off[- ]limits|(?:must|should|may) (?:(?:not|never) be (?:changed|modified|edited|touched)|(?:stay|remain) un(?:changed|touched)|not change))`,
      "i",
    ),
    ", don't change $1",
  ],
  [/\b(use \S+?),? (?:not|never|instead of|rather than) (?!use\b)/i, "$1, don't use "],
  [
    /(?<=^\W*|[,;] )(?:no|never) (?=`?--)|(?<=\b(?:commit|push|merge|install)(?: it| this)? )without (?=`?--)/i,
    ", don't use ",
  ],
];

const ONLY_READS = /\b(?:read|see|open|check|look (?:at|in)) \S+/gi;
const POLITE_ORDER = /^(?:can|could|would|will) you\b/i;
/** "It crashes without…" tells how things are. */
const STATEMENT =
  /^\W*(?:it|this|that|the|I|we|they|there)\b(?!.*\b(?:want|need|like|should|must|please)\b)/i;
/** Every form above has one of these. Compiling the forms costs a hook milliseconds, and most requests forbid nothing. */
const MAY_FORBID =
  /n'?t\b|\b(?:no|never|avoid|stop|refrain|without|leave|keep|stay|remain|off|instead|rather)\b|not\b/i;

const KEPT_PROHIBITIONS = 50;
/** Asking for one of these asks for the commit and the push that it takes. */
const SENDS_WORK = /\b(?:push|PRs?\b|pull request|ship|merge|land\b|release|deploy)/i;

/** The bans that hold once the user has sent this message. `allAsks` gives its clauses that ask for something. */
export function prohibitionsAfter(
  { text, via }: UserEvent,
  allAsks: () => readonly string[],
  before: readonly Prohibition[],
): Prohibition[] {
  const message = ownWords({
    text,
    get asks() {
      return allAsks();
    },
  });
  const asks = (): readonly string[] => message.asks;
  const kept = before.filter((ban) => !(ban.temporary && via === undefined) && !isLifted(ban, asks()));
  // The agent wrote a plan, and a question's options.
  const added = via === "plan" || via === "answer" ? [] : prohibitionsIn(text);
  // A message that orders a commit and forbids one is about when, which code can't follow.
  const isOrdered = (ban: Prohibition): boolean => /^git \w+$/.test(ban.name) && isLifted(ban, asks());
  return [
    ...kept,
    ...added
      .filter((ban) => !isOrdered(ban))
      .map((ban) => ({ ...ban, temporary: ban.temporary || via === "command" })),
  ].slice(-KEPT_PROHIBITIONS);
}

/** A later word of the user's that asks for the thing, or for something that takes it, allows it. */
function isLifted({ act, name }: Prohibition, asks: readonly string[]): boolean {
  const word =
    act === "run"
      ? (name.split(" ").findLast((it) => it !== "git") ?? name)
      : baseName(name.replace(/\/\**$/, ""));
  const sought = word.replace(/^-+|\*|(?<=\w{4})\.\w+$/g, "").toLowerCase();
  const mayAsk = act === "read" || act === "run" ? asks : asks.map((it) => it.replace(ONLY_READS, ""));
  const takesIt = /^git (?:commit|push)$/.test(name);
  return mayAsk.some(
    (clause) => clause.toLowerCase().includes(sought) || (takesIt && SENDS_WORK.test(clause)),
  );
}

/** Only literal forms are read: a ban on a named path, command or flag, or on one of git's acts. */
function prohibitionsIn(request: string): Prohibition[] {
  return sentences(request).flatMap((says) => {
    if (!MAY_FORBID.test(says)) return [];
    const order = POLITE_ORDER.test(says) ? says.replace(/\?$/, "") : says;
    if (order.startsWith(">") || /[?:]$/.test(order) || EXCEPTION.test(order)) return [];
    const sentence = REWORDED.reduce((text, [form, plain]) => text.replace(form, plain), order);
    const temporary = FOR_NOW.test(says);
    return allMatches(OPENING, sentence)
      .filter(({ index }) => !isQuoted(sentence.slice(0, index + 1)))
      .filter(([opening]) => !(/^without/i.test(opening) && STATEMENT.test(says)))
      .flatMap(({ 0: opening, index }) => bansAt(sentence.slice(index + opening.length)))
      .map((ban) => ({ ...ban, says, temporary }));
  });
}

type Ban = Pick<Prohibition, "act" | "name">;

/** Reads "edit or delete a.ts and b.ts", or "commit or push". */
function bansAt(start: string): Ban[] {
  let rest = start;
  const take = (form: RegExp, text = rest): RegExpExecArray | null => {
    const match = form.exec(text);
    rest = rest.slice(match?.[0].length ?? 0);
    return match;
  };
  const takeWord = (form: RegExp) => take(form, rest.toLowerCase());

  const acts: Ban["act"][] = [];
  const bans: Ban[] = [];
  do {
    const git = takeWord(GIT_VERB)?.[1];
    const verb =
      git === undefined ? VERBS.find(([, form]) => takeWord(form) && take(VERB_ENDING)) : undefined;
    if (git !== undefined)
      bans.push({
        act: "run",
        name: `git ${git.startsWith("force") ? "push --force" : (GIT_COMMANDS[git] ?? git)}`,
      });
    else if (verb !== undefined) acts.push(verb[0]);
    else return bans;
  } while (takeWord(AND));

  if (acts.length === 0) {
    const branch = take(/^(?:directly |anything )?to (?:the )?`?([\w./-]*\w)`?(?: branch)?/)?.[1];
    if (!PLAIN_END.test(rest) && !PLAIN_END.test(` ${rest}`)) return [];
    if (branch === undefined || /^(?:remote|origin|github)$/i.test(branch)) return bans;
    return bans
      .filter(({ name }) => name.includes("push"))
      .map((ban) => ({ ...ban, name: `${ban.name} ${branch}` }));
  }
  const names: string[] = [];
  do {
    takeWord(FILLER);
    const literal = take(LITERAL) ?? (acts.includes("run") ? take(BARE_COMMAND) : null);
    if (literal === null) return [...bans, ...combined(acts, names)];
    names.push((literal.slice(1).find(Boolean) ?? literal[0]).replace(/(?<=\w|\/)\.$/, ""));
  } while (take(/^,? ?(?:or|and|nor) |^, (?=[`"'-]|\S*[./]\w)/));
  return [...bans, ...combined(acts, PLAIN_END.test(rest) ? names : names.slice(0, -1))];
}

function combined(acts: readonly Ban["act"][], names: readonly string[]): Ban[] {
  // `-A` means something else to every program.
  const telling = names.filter((name) => /\w/.test(name) && !/^-\w$/.test(name));
  return acts.flatMap((act) => telling.map((name) => ({ act, name })));
}

/** Inside quotation marks, the words are someone else's. */
function isQuoted(before: string): boolean {
  return (before.match(/["“”]/g)?.length ?? 0) % 2 === 1;
}
