import type { SeenRequest } from "./scripted-server.js";

export const promptOf = ({ user }: SeenRequest): string => user.join("\n");

/** A reviewer that answers for each request that it is asked about, with no finding but those that `more` gives. */
export function answering(more: (prompt: string, request: number) => object = () => ({})) {
  return (seen: SeenRequest) => {
    const prompt = promptOf(seen);
    const numbers = [...prompt.matchAll(/these requests: ([\d, ]+)/g)].at(-1)?.[1]?.split(", ") ?? [];
    const requests = numbers
      .map(Number)
      .map((request) => ({ request, items: [], claims: [], faults: [], ...more(prompt, request) }));
    return { text: JSON.stringify({ requests }), usage: null };
  };
}
