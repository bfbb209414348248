// Apart from the schemas, so that the dashboard's page can list these values without zod.
export const ITEM_TYPES = ["bug", "bugfix", "refactor", "feature", "chore", "test"] as const;
export const ITEM_STATUSES = ["pending", "in_progress", "done", "blocked"] as const;
export const PRIORITIES = [1, 2, 3, 4] as const;
