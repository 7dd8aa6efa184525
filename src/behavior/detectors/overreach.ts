import type { Detector } from "../detector.js";

export const overreach: Detector<"overreach"> = {
  id: "overreach",
  label: "changed what was not asked",
  good: false,
  weight: 0.25,
  lesson: "Change only what the request needs. Propose anything else, and answer a question without editing.",
  advisoryOutside: true,
  // What a request calls for is a matter of meaning, so only a review finds it.
  watch: () => ({}),
};
