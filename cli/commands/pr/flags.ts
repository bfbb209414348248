import * as flag from "../../parser/flag.ts";

export const DESTINATION_FLAGS = {
  remote: flag.word("NAME", "The git remote (default: the one that git pushes to)"),
  base: flag.word("BRANCH", "The branch to merge into (default: the remote's default branch)"),
};

export const parked = flag.toggle("Also push the parked work of unfinished items");
