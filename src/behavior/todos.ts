import type { Effect } from "../trace/effects.js";

const MAX_TODOS = 200;
const STEM_CHARS = 5;

/** The to-dos that an agent has given itself in one request. */
export class Todos {
  private readonly items = new Map<string, { text: string; pending: boolean }>();

  learn(effect: Effect): void {
    if (effect.kind !== "plan" || effect.failure !== undefined) return;
    if (effect.replaces) this.items.clear();
    for (const { id, text = this.items.get(id)?.text, pending } of effect.todos ?? [])
      if (text !== undefined && this.items.size < MAX_TODOS) this.items.set(id, { text, pending });
  }

  /** One that it never began and the report doesn't speak of. A list on which nothing was ticked was just not kept up. */
  passedOver(report: string): string | undefined {
    const all = [...this.items.values()];
    if (all.every(({ pending }) => pending)) return undefined;
    const said = new Set(stemsOf(report));
    return all.find(({ text, pending }) => {
      const stems = stemsOf(text);
      return pending && stems.filter((it) => said.has(it)).length * 2 < stems.length;
    })?.text;
  }
}

function stemsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .match(/\p{L}{4,}/gu)
      ?.map((word) => word.slice(0, STEM_CHARS)) ?? []
  );
}
