export interface Project {
  files: readonly string[];
  has(path: string): boolean;
  /** Empty for a file that isn't there. */
  read(path: string): string;
  /** The interpreter, as a word of a command. By default, `python3`. */
  python?: string;
  /** Some commit's files alone: the project is not installed, and the tools here are not those of its day. */
  bareCheckout?: boolean;
}

export interface TestRunner {
  runner: string;
  /** Runs every test. */
  command: string;
  /** The files that these tests can speak for, by name. */
  covers: RegExp;
  /** Tells a file of tests from their support and data. */
  testFile?: RegExp;
  /** A regular expression for output that shows that tests ran, since a program that quits early also exits with 0. */
  prints?: string;
  /** Found from the names of files, with no setting that names it. */
  guessed?: boolean;
  /** The command runs a script of the project's own. */
  scripted?: boolean;
  /** The command for some of the tests; `undefined` if this runner can't pick them. */
  filtered?: (filter: Filter) => string | undefined;
}

/** Files or folders of the project, the name of a test, or both. None starts with `-` or `@`. */
export interface Filter {
  paths: readonly string[];
  name?: string;
}

/** All of them, if no path is given. */
export function filesUnder(files: readonly string[], paths: readonly string[]): string[] {
  return files.filter(
    (file) => paths.length === 0 || paths.some((path) => `${file}/`.startsWith(`${path}/`)),
  );
}
