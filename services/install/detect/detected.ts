/** In the order in which the verify command runs them. */
export const COMMAND_NAMES = ["test", "typecheck", "lint", "build", "format"] as const;

export type CommandName = (typeof COMMAND_NAMES)[number];
export type Commands = { [Name in CommandName]?: string | null };

export interface Detected {
  stack: string;
  packageManager?: string;
  monorepo?: boolean;
  commands: Commands;
  /** The text of the scripts that the commands call. */
  text?: string;
  /** The commands that CI runs too. */
  ofCi?: CommandName[];
  /** Checks that the project has and that are not among the commands. */
  leftOut?: { command: string; because: string }[];
}
