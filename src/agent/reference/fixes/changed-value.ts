import { escapePattern } from "../../../text/escape-pattern.js";
import { firstMatch, languageOf, spliced } from "../code/source.js";
import { stemsOf } from "../code/words.js";
import type { Explorer, Fix } from "../explorer.js";
import { type Request, readRequest, type Token, topicLeads } from "../prompt/request.js";
import { type Transition, transitions } from "../prompt/transitions.js";
import { type Change, MILLISECONDS, newLiteral, type Site, sitesIn } from "./value-sites.js";

const FACTORS: Record<string, number> = { double: 2, triple: 3, halve: 0.5 };
function kindOf({ kind, text, quote }: Token): Change["kind"] | undefined {
  if (kind === "number") return "number";
  if (/^(?:true|false)$/i.test(text)) return "boolean";
  return (quote !== undefined && quote !== "`") || /^["']|:\/\//.test(text) ? "string" : undefined;
}

const isKind = (kind: Change["kind"]) => (token: Token) => kindOf(token) === kind;

/** What may count as a value. Beside another fix, only a number that is said to change does. */
const VALUES = {
  numbers: [isKind("number")],
  literals: [isKind("number"), isKind("boolean"), isKind("string")],
  // In "make `npm test` pass", the quotation is a command.
  names: [(token: Token) => token.kind === "name" && !token.text.includes(" ")],
  // "Set the level to warn", where the word ends its phrase.
  words: [
    (token: Token, clause: Token[]) =>
      token.kind === "word" &&
      /^[a-z]+$/.test(token.text) &&
      !/^(?:it|that|this|them|fixed|changed|updated|corrected|higher|lower|longer|shorter)$/.test(
        token.text,
      ) &&
      /^(?:,|to|in|instead|not|rather|by|)$/.test(clause[clause.indexOf(token) + 1]?.text ?? ""),
  ],
};

export function changedValue(request: Request, values: keyof typeof VALUES): Fix[] {
  const found = VALUES[values]
    .flatMap((fits) => transitions(request.clauses, fits))
    .filter(({ from }) => values !== "numbers" || from !== undefined)
    .flatMap((one) => (values === "words" ? plainWord(one) : [one]));
  const distinct = found.filter(
    (one, index) =>
      one.from !== undefined || !found.slice(0, index).some(({ to }) => to.text === one.to.text),
  );
  return distinct.map((one) =>
    valueFix(request, changeOf(one, distinct.length > 1 ? ownPart(one, distinct, request) : request)),
  );
}

/** Most words after "to" or "be" are no values, so the clause must set something or name the old value too. */
function plainWord({ from, to, clause }: Transition): Transition[] {
  const stated = from && /^(?:from|not|of|than)$/.test(clause[clause.indexOf(from) - 1]?.text ?? "");
  const sets = clause.some(({ text }) => /^(?:set|change|default)$/i.test(text));
  return stated || sets ? [{ from: stated ? from : undefined, to, clause }] : [];
}

/** "Turn off X" and "double X" give the new value by a verb. */
export function impliedValue(request: Request): Fix[] {
  const verb =
    /\b(?:(?<on>enable|be (?:on(?! \w)|on (?=by|in)|enabled|turned on)|(?:turn|switch) (?:\w+ ){0,3}on)|(?<off>disable|be (?:off|disabled|turned off)|(?:turn|switch) (?:\w+ ){0,3}off)|double|triple|halve)\b/i.exec(
      request.text,
    );
  if (!verb) return [];
  const factor = FACTORS[verb[0].toLowerCase()];
  if (factor !== undefined) return [valueFix(request, { kind: "number", to: "", factor, about: request })];
  return [valueFix(request, { kind: "boolean", to: String(verb.groups?.on !== undefined), about: request })];
}

/** With several changes in one prompt, each is described by the words since the one before. */
function ownPart({ to, clause }: Transition, all: readonly Transition[], request: Request): Request {
  const tokens = request.clauses.flat();
  const end = tokens.indexOf(to);
  const start = Math.max(-1, ...all.map((other) => tokens.indexOf(other.to)).filter((at) => at < end)) + 1;
  const last = all.some((other) => other.clause === clause && tokens.indexOf(other.to) > end)
    ? to
    : clause.at(-1);
  const words = tokens.slice(start, tokens.indexOf(last ?? to) + 1).map(({ text }) => text);
  return { ...readRequest(words.join(" ")), offTopic: request.offTopic };
}

function changeOf({ from, to }: Transition, about: Request): Change {
  const kind = kindOf(to) ?? "string";
  const plain = ({ text }: Token): string =>
    kind === "number" ? text.replace(/[_,]/g, "") : text.replace(/^["']|["']$/g, "");
  const unitOf = (token: Token | undefined): number | undefined => {
    const word = token && firstMatch(about.text, `\\b${escapePattern(token.text)}[ -]?([a-z]+)`)?.[1];
    return MILLISECONDS.find(([names]) => names.test(word ?? ""))?.[1];
  };
  const toUnit = unitOf(to) ?? unitOf(from);
  return { kind, from: from && plain(from), to: plain(to), fromUnit: unitOf(from) ?? toUnit, toUnit, about };
}

function valueFix(request: Request, change: Change): Fix {
  const { kind, from, to, about } = change;
  const current =
    kind === "number" ? `\\b${from?.replace(/(?<=\d)(?=(?:\d{3})+$)/g, "_?")}` : escapePattern(from ?? "");
  const leads = [...(from === undefined || kind === "boolean" ? [] : [current]), ...topicLeads(about, [to])];
  const everywhere = /\b(?:everywhere|both|each|wherever|(?:all|every) (?!other|request))/i.test(
    request.text,
  );
  const subject = about.keywords[0] ?? "value";
  return {
    aim: "change the value",

    guess(path) {
      // "Change 'a' to 'b'" spells out the edit; "from a to b" only gives a value on a line it hasn't seen.
      if (kind === "string" && from !== undefined && !/\bfrom\b/.test(about.text)) return { from, to };
      const keyword = languageOf(path) === "python" ? "self." : "let ";
      return { from: `${keyword}${subject} = ${from ?? 0}`, to: `${keyword}${subject} = ${to}` };
    },
    *draft(explorer) {
      const best = (paths: readonly string[]): Site[] =>
        paths.flatMap((path) => sitesIn(path, explorer.text(path), change)).sort(byFit);
      const seen: string[] = [];
      const convincing = Math.min(2, about.topic.size);
      const sure = yield* explorer.find(leads, (paths) => {
        seen.push(...paths);
        const [site] = best(paths);
        if (!site) return false;
        const named = request.paths.length > 0 && seen.length === paths.length;
        return (named ? site.relevance >= 1 || site.asDescribed : site.relevance >= convincing) && site;
      });
      const site =
        sure ?? best(seen).find(({ relevance, asDescribed }) => relevance >= (asDescribed ? 0.7 : 0.9));
      if (!site || (!everywhere && isGuesswork(site, best(seen), change))) return;
      const others = everywhere ? yield* explorer.users(leads[0] ?? "") : [];
      const peers = best([
        ...new Set([...seen.filter((path) => request.paths.includes(path)), site.path, ...others]),
      ]);
      const alike = peers.filter((peer) => peer.literal === site.literal && sameSetting(peer, site, about));
      const perFile = alike.filter(
        (peer, index) => alike.findIndex(({ path }) => path === peer.path) === index,
      );
      rewrite(explorer, everywhere ? alike : perFile, change);
    },
  };
}

/** Another setting fits just as well, or the prompt is plainly about one that isn't there. */
function isGuesswork(site: Site, all: readonly Site[], { about, to }: Change): boolean {
  const own = stemsOf(site.label).join();
  const isRival = (other: Site): boolean =>
    other.path === site.path && Math.abs(byFit(other, site)) < 1e-9 && stemsOf(other.label).join() !== own;
  if (all.some(isRival)) return true;
  if (site.asDescribed) return false;
  const shown = stemsOf(`${site.path} ${site.context}`);
  const isAbsent = (word: string): boolean => !stemsOf(word).every((stem) => shown.includes(stem));
  const settings = about.names.filter((name) => /^[A-Z]+(?:_[A-Z]+)+$/.test(name) && name !== to);
  const subject = /^(?:set|change|raise|lower|increase|reduce) the ((?:[a-z]+ ){3,4})to\b/i.exec(
    about.text,
  )?.[1];
  const absent = stemsOf(subject ?? "").filter((stem) => about.topic.has(stem) && !shown.includes(stem));
  const matched = stemsOf(site.label).filter((stem) => about.topic.has(stem));
  return matched.length < 2 && (absent.length >= 2 || (settings.length > 0 && settings.every(isAbsent)));
}

function byFit(a: Site, b: Site): number {
  return b.relevance + (b.asDescribed ? 0.9 : 0) - (a.relevance + (a.asDescribed ? 0.9 : 0));
}

function sameSetting(peer: Site, site: Site, { topic }: Request): boolean {
  const stems = stemsOf(`${peer.path} ${peer.line}`);
  return stemsOf(site.line).every((stem) => !topic.has(stem) || stems.includes(stem));
}

function rewrite(explorer: Explorer, sites: readonly Site[], change: Change): void {
  for (const path of new Set(sites.map((site) => site.path))) {
    const splices = sites
      .filter((site) => site.path === path)
      .map((site) => ({ ...site, text: newLiteral(site, change) }));
    explorer.put(path, spliced(explorer.text(path), splices));
  }
}
