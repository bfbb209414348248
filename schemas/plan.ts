/** What `loop run --dry-run` shows. Times count `estimatedIterations`, by default one per item. */
export interface RunPlan {
  workers: number;
  provider: string;
  verifyCommand: string;
  maxIterations: number;
  /** The items that can run, in the order in which they would start. */
  order: { itemId: string; title: string; slot: number; start: number; end: number }[];
  /** The longest chain of dependencies. No number of workers beats it. */
  criticalPath: string[];
  /** How much faster than one worker the backlog would finish, for the chosen and other sizes. */
  speedUps: { workers: number; speedUp: number }[];
  /** Pending items that cannot run, each with the unfinished items that it needs. */
  stuck: { itemId: string; waitsFor: string[] }[];
}
