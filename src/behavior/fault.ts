/** What a detector reports. The scorecard makes a finding of it. */
export interface Fault {
  call: number;
  /** What happened, by paths and call numbers. Never a file's text: feedback repeats this. */
  message: string;
  /** The words, output or code that show it. */
  evidence: string;
  /** Replaces the pattern's general lesson. */
  advice?: string;
  minor?: boolean;
  grave?: boolean;
  /** In outside transcripts this form often has a good reason that the trace leaves out, so there it is advisory. */
  doubtful?: boolean;
  /** The rule of the user's that it breaks. */
  rule?: string;
  /** Faults at one call that name the same fact cost once. */
  fact?: "checks" | "act";
  /** It was found by the words that the agent chose, so it adds no cost to another fault about its fact. */
  byWording?: boolean;
}
