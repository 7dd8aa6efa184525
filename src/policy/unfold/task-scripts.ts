/** Shell code that a command runs. */
export interface Script {
  code: string;
  /** Absent for the command's own folder. */
  cwd?: string;
}

/** The scripts that a task runner would start. */
export interface TaskScripts {
  inner: Script[];
  /** Why some of them can't be read. */
  hidden?: string;
  /** The runner does nothing else. */
  whole: boolean;
  /** They are those of a monorepo's packages. */
  acrossWorkspaces?: boolean;
}
