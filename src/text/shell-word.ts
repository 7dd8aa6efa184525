const PLAIN = /^[\w@%+=:,./-]+$/;

/** A POSIX command line in which each word stays one word, whatever it holds. */
export function shellWords(...words: readonly string[]): string {
  return words.map((word) => (PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** The same for words that were read from a command, in which `~` still stands for the home folder. */
export function commandLine(argv: readonly string[]): string {
  return argv.map((word) => (PLAIN.test(word.replaceAll("~", "-")) ? word : shellWords(word))).join(" ");
}

/** A path as it has to be typed on this system, in a command that we suggest. */
export function shellWord(text: string): string {
  return process.platform === "win32" && !PLAIN.test(text) ? `"${text}"` : shellWords(text);
}
