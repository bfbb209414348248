import type { ScratchProject } from "../../support/scratch-project.ts";

export const SECRET = "users-own-4f9a1c7e2b8d6053";

const IGNORED = {
  ".env": `API_KEY=${SECRET}\n`,
  "deps/library": "the users-own library\n",
  "dist/bundle": "the users-own build\n",
};

/** The owner of a trial's repository, who remembers what is theirs. */
export class User {
  /** What each of their files has to hold. */
  readonly files = new Map<string, string>();
  /** What `git status` has to say in the end. */
  readonly status: string[];
  readonly #project: ScratchProject;
  readonly #inGit: Record<string, string>;

  /** Commits the project, and gives it a stash, a tag, another branch and a remote. */
  constructor(project: ScratchProject, edits: boolean) {
    const { git, write } = project;
    this.#project = project;
    this.#write(".gitignore", ".env\ndeps/\ndist/\n");
    for (const [file, text] of Object.entries(IGNORED)) this.#write(file, text);
    this.#write("mine.txt", "committed\n");
    project.commitAll();
    git("clone", "--quiet", "--bare", "--template=", ".", "../remote.git");
    git("remote", "add", "origin", project.path("../remote.git"));
    const head = project.read(".git/refs/heads/main");
    for (const ref of ["heads/other", "tags/v1", "remotes/origin/main"]) {
      write(`.git/refs/${ref}`, head);
    }
    write("mine.txt", "stashed\n");
    git("stash", "--quiet");
    if (edits) {
      write("mine.txt", "staged\n");
      git("add", "mine.txt");
      this.#write("mine.txt", "staged\nand more\n");
      this.#write("notes.txt", "untracked\n");
    }
    this.status = edits ? ["MM mine.txt", "?? notes.txt"] : [];
    for (const file of [".git/config", "../home/.gitconfig"]) {
      this.files.set(file, project.read(file));
    }
    this.#inGit = this.#lookInGit();
  }

  /** One who has edits in the checkout goes on with them after a crash. */
  keepEditing(): void {
    if (this.status.length === 0) return;
    for (const file of ["mine.txt", "notes.txt"])
      this.#write(file, `${this.files.get(file)}more\n`);
  }

  /** The names of the things that git holds for them, and that are no longer as they were. */
  changesInGit(): string[] {
    const now = this.#lookInGit();
    return Object.keys(now).filter((name) => now[name] !== this.#inGit[name]);
  }

  #lookInGit(): Record<string, string> {
    const { git } = this.#project;
    const isRaufs = /refs\/(rauf|heads\/rauf)\//;
    const refs = git("for-each-ref").split("\n");
    return {
      refs: refs.filter((line) => !isRaufs.test(line)).join(),
      stash: git("stash", "list", "--format=%H %gs"),
      remote: git("-C", "../remote.git", "for-each-ref"),
      "staged file": git("ls-files", "--stage", "mine.txt"),
    };
  }

  #write(file: string, text: string): void {
    this.files.set(file, text);
    this.#project.write(file, text);
  }
}
