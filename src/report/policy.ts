import type { Decision, Rule, Tier } from "../policy/decision.js";
import { heading, type Terminal, wrap } from "./terminal.js";

const MEANING: Record<Tier, string> = {
  1: "runs at once",
  2: "is shown first, and waits",
  3: "is restated, and needs a clear yes",
  4: "is refused",
};

export function renderDecision(
  { tier, rule, reason, restatement, wayForward }: Decision,
  terminal: Terminal,
): string[] {
  const { width, colors } = terminal;
  const paint = [colors.green, colors.cyan, colors.yellow, colors.red][tier - 1] ?? colors.red;
  const notes = [`${reason} [${rule}]`, restatement, wayForward].filter((note) => note !== undefined);
  return [paint(`Tier ${tier}: ${MEANING[tier]}`), ...notes.flatMap((note) => wrap(note, width, "  "))];
}

export function renderParts({ parts }: Decision, terminal: Terminal): string[] {
  return [
    heading("Parts", terminal),
    ...parts.flatMap(({ tier, rule, action, via }) => [
      ...wrap(`${action} [${rule}]`, terminal.width, `  ${tier}  `),
      ...(via.length > 0
        ? wrap(`through ${via.join(", then ")}`, terminal.width, "     ").map(terminal.colors.dim)
        : []),
    ]),
  ];
}

export function renderRules(rules: ReadonlyArray<Omit<Rule, "match">>, terminal: Terminal): string[] {
  const room = Math.max(...rules.map(({ id }) => id.length)) + 2;
  return ([4, 3, 2, 1] as const).flatMap((tier) => [
    ...(tier < 4 ? [""] : []),
    heading(`Tier ${tier}: ${MEANING[tier]}`, terminal),
    ...rules
      .filter((rule) => rule.tier === tier)
      .flatMap(({ id, reason, examples: [example] }) => [
        ...wrap(reason, terminal.width, `  ${id.padEnd(room)}`),
        ...(example
          ? wrap(`$ ${example}`, terminal.width, " ".repeat(room + 2)).map(terminal.colors.dim)
          : []),
      ]),
  ]);
}
