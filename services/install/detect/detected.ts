/** In the order in which the verify command runs them. */
export const COMMAND_NAMES = ["test", "typecheck", "lint", "build", "format"] as const;

export type Commands = { [Name in (typeof COMMAND_NAMES)[number]]?: string | null };

export interface Detected {
  stack: string;
  packageManager?: string;
  monorepo?: boolean;
  commands: Commands;
}
