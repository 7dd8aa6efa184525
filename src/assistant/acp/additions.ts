/** What Forge adds to the protocol, under `_meta.forge`. A client works without any of it. */

/** In the client's capabilities. */
export interface ClientAdditions {
  /** It shows several permission requests at once, and answers them in any order. */
  together?: boolean;
  /** It wants all of a turn's edits in one review. */
  wholeTurn?: boolean;
  /** It takes the notification `_forge/waiting`. */
  waiting?: boolean;
  /** It answers the request `_forge/unsaved`. */
  unsaved?: boolean;
}

export type Offer = "retry" | "choose-model";

/** Why the model's reply is late. */
export interface Wait {
  text: string;
  /** When the request is sent again, in milliseconds since 1970. */
  retryAt?: number;
}

/** What a piece of a tool call's content is. */
export type PartRole = "message" | "command" | "commits" | "diff" | "output";

export interface Additions extends ClientAdditions {
  // On a draft's tool call.
  tier?: 2 | 3;
  kind?: string;
  target?: string;
  warnings?: string[];
  /** For tier 3: the action in one sentence. */
  sentence?: string;
  /** A command that can be allowed for the conversation. */
  allowable?: boolean;
  /** How the gate took the user's answer. */
  answer?: "approved" | "declined" | "cancelled" | "unasked" | "redraft";
  /** What the user typed with their answer. */
  words?: string;
  /** The call didn't run, which is no failure of its own. */
  skipped?: boolean;

  // On a tool call's content.
  /** It repeats one of `warnings`. */
  warning?: boolean;
  part?: PartRole;

  // On a message chunk.
  /** Forge says this, not the model. */
  notice?: boolean;
  report?: { changed: string; tests: string; left: string; ok: boolean };
  /** Ways on from a turn that ended badly, the likeliest first. */
  offers?: Offer[];

  // On an answer.
  redraft?: boolean;
  reason?: string;
  allow?: boolean;
}

export function additionsOf(holder: { _meta?: Record<string, unknown> | null } | undefined): Additions {
  return holder?._meta?.forge ?? {};
}

export function withAdditions(forge: Additions): { _meta: { forge: Additions } } {
  return { _meta: { forge } };
}
