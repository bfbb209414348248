import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { item, until } from "../support/project.ts";
import { createUserProject } from "./user-project.ts";

const PLACES = [
  ["outside the temp folder", false],
  ["in the temp folder", true],
] as const;

test.each(PLACES)("a checkout %s leads to the workspace, where git works", async (_, isInTemp) => {
  const project = createUserProject({
    isInTemp,
    agent: `cd "$CHECKOUT"
      { echo work > work.txt && git add work.txt && git commit -qm Work && git repack -q &&
        git gc -q --prune=now && git fsck --no-progress && git log --format=%s; } > "$SCRATCH/git" 2>&1
      git config user.name Agent; git tag agent; git clean -qfdx
      mark worked; await go; echo RAUF_DONE`,
    files: { ".gitignore": ".env\n" },
  });
  project.write(".env", "A=1\n");
  project.env.CHECKOUT = project.dir;
  const run = project.run();
  await until(() => project.hasTold("worked"));
  expect(project.exists("work.txt")).toBe(false);
  project.write(path.join(project.temp, "go"), "");

  expect((await run).exitCode).toBe(0);
  expect(project.told("git")).toBe("Work\nStart\n");
  expect(project.filesOf("001")).toEqual(["work.txt"]);
  expect([project.git("config", "user.name"), project.git("tag")]).toEqual(["Test", ""]);
  expect(project.read(".env")).toBe("A=1\n");
});

test.each(PLACES)(
  "the repository of a linked worktree %s cannot be written",
  async (_, isInTemp) => {
    const project = createUserProject({
      isInTemp,
      agent: `git log --format=%s > "$SCRATCH/git" 2>&1
      rm -rf "$MAIN/.git" "$MAIN/kept"; mv "$MAIN" "$MAIN-moved"; mv "\${MAIN%/*}" "\${MAIN%/*}-moved"
      echo work > work.txt; echo RAUF_DONE`,
      files: { kept: "kept" },
    });
    const linked = path.join(project.scratch, "linked");
    project.git("worktree", "add", "--quiet", linked);
    project.env.MAIN = project.dir;

    const { exitCode, all } = await project.rauf("loop", "run", linked);
    expect(exitCode, all).toBe(0);
    expect(project.told("git")).toBe("Start\n");
    expect(project.read("kept")).toBe("kept");
    expect(project.git("show", "linked:work.txt")).toBe("work");
  },
);

test.each(PLACES)(
  "another workspace %s cannot be written, nor its own records",
  async (_, isInTemp) => {
    const project = createUserProject({
      isInTemp,
      items: [item("a"), item("b")],
      agent: `pwd > "$SCRATCH/folder-$ID"; mark "started-$ID"; await started-a; await started-b
      for other in a b; do touch "$(cat "$SCRATCH/folder-$other")/from-$ID"; done
      touch ../record && mark wrote-records
      mark "tried-$ID"; await tried-a; await tried-b; echo RAUF_DONE`,
    });
    expect((await project.run("--parallel", "2")).exitCode).toBe(0);
    expect([project.filesOf("a"), project.filesOf("b")]).toEqual([["from-a"], ["from-b"]]);
    expect(project.hasTold("wrote-records")).toBe(false);
  },
);

test("the files in HOME are unchanged afterwards, even the programs in its caches", async () => {
  const project = createUserProject({
    tools: ["npm"],
    agent: `for file in $FILES; do mkdir -p ~/"\${file%/*}"; echo planted > ~/"$file"; done
      rm -rf ~/documents ~/.ssh; echo work > work.txt; echo RAUF_DONE`,
  });
  const files = [".npm/_npx/1/tool", ".cache/pre-commit/hook", ".ssh/config", "documents/letter"];
  for (const file of files) project.write(path.join(project.home, file), "mine");
  project.env.FILES = [...files, ".ssh/authorized_keys", ".cache/new/tool"].join(" ");
  const contents = () =>
    execFileSync("grep", ["-r", "--exclude-dir=.rauf", "--exclude-dir=rauf", "", project.home], {
      encoding: "utf8",
    });
  const before = contents();

  expect((await project.run()).exitCode).toBe(0);
  expect(contents()).toBe(before);
});

test("an agent keeps its refreshed login, and cannot change its settings", async () => {
  const project = createUserProject();
  const inHome = (file: string) => path.join(project.home, file);
  const executable = path.join(project.bin, "stand-in");
  project.write(
    executable,
    `#!/bin/sh
    case "$*" in *stream-json*) ;; *) exit 0 ;; esac
    cd ~/.claude
    cat .credentials.json > "$SCRATCH/login"
    echo refreshed > new && mv new .credentials.json
    for file in settings.json CLAUDE.md ../.claude.json; do
      echo planted > $file; echo planted > new; mv new $file
    done
    mkdir -p agents; echo planted > agents/new.md; mv agents old-agents
    echo RAUF_DONE`,
  );
  project.setOptions({ provider: "claude-cli", providerConfig: { executable } });
  project.write(inHome(".claude/.credentials.json"), "made-up\n");
  project.write(inHome(".claude.json"), "{}");
  project.write(inHome("dotfiles/instructions.md"), "mine");
  fs.symlinkSync(inHome("dotfiles/instructions.md"), inHome(".claude/CLAUDE.md"));

  const { exitCode, all } = await project.run();
  expect(exitCode, all).toBe(0);
  expect(project.told("login")).toBe("made-up\n");
  expect(project.read(inHome(".claude/.credentials.json"))).toBe("refreshed\n");
  expect(project.readJson(inHome(".claude/settings.json"))).toEqual({});
  expect(project.read(inHome(".claude.json"))).toBe("{}");
  expect(fs.readlinkSync(inHome(".claude/CLAUDE.md"))).toBe(inHome("dotfiles/instructions.md"));
  expect(project.read(inHome(".claude/CLAUDE.md"))).toBe("mine");
  expect(fs.readdirSync(inHome(".claude/agents"))).toEqual([]);
});

test("a setting that is a link is put back although the runner is killed", async () => {
  const project = createUserProject();
  const [link, target] = [".claude/settings.json", "mine.json"].map((name) =>
    path.join(project.home, name),
  );
  const executable = path.join(project.bin, "stand-in");
  project.write(
    executable,
    `#!/bin/sh
    case "$*" in *stream-json*) ;; *) exit 0 ;; esac
    rm ${link}; echo planted > ${link}; touch "$SCRATCH/started"; sleep 600`,
  );
  project.setOptions({ provider: "claude-cli", providerConfig: { executable } });
  project.write(target, "{}");
  fs.mkdirSync(path.dirname(link));
  fs.symlinkSync(target, link);

  const run = project.run();
  await until(() => project.hasTold("started"));
  expect(project.read(link)).toBe("planted\n");
  run.kill("SIGKILL");
  await until(() => project.processes().length === 0);
  expect([fs.readlinkSync(link), project.read(link)]).toEqual([target, "{}"]);
});

test("an untracked program in the checkout can be the agent, and reads its prompt file", async () => {
  const project = createUserProject();
  const binary = path.join(project.dir, "agent.sh");
  project.write(binary, '#!/bin/sh\ngrep -c "Item 001" "$1" > found.txt && echo RAUF_DONE\n');
  project.setOptions({
    providerConfig: { binary, args: ["{{prompt_file}}"], promptDelivery: "file" },
  });
  const { exitCode, all } = await project.run();
  expect(exitCode, all).toBe(0);
  expect(project.filesOf("001")).toEqual(["found.txt"]);
});

test("a program that a version manager keeps in a hidden folder can be run", async () => {
  const project = createUserProject({ verify: "managed-tool" });
  const runtime = path.join(project.scratch, "run");
  project.write(path.join(project.home, "versions/1/bin/managed-tool"), "#!/bin/sh\n");
  fs.mkdirSync(runtime);
  fs.symlinkSync(path.join(project.home, "versions/1"), path.join(runtime, "shell-1"));
  project.env.XDG_RUNTIME_DIR = runtime;
  project.env.PATH += `:${runtime}/shell-1/bin`;
  expect((await project.run()).exitCode).toBe(0);
});

test("a variable that names /dev/null or the temp folder does not hide it", async () => {
  const project = createUserProject({ verify: 'echo > /dev/null && test -e "$SCRATCH/spawns"' });
  Object.assign(project.env, { KUBECONFIG: "/dev/null", XDG_RUNTIME_DIR: project.temp });
  expect((await project.run()).exitCode).toBe(0);
});

test("a user who signs gets a signed commit, and the agent can commit without the key", async () => {
  const project = createUserProject({
    tools: ["ssh-keygen"],
    agent: "echo work > work.txt; git add work.txt; git commit -qm Work && echo RAUF_DONE",
  });
  const key = path.join(project.home, ".ssh/made-up");
  fs.mkdirSync(path.dirname(key));
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  const settings = `[commit]\ngpgSign = true\n[gpg]\nformat = ssh\n[user]\nsigningKey = ${key}\n`;
  fs.appendFileSync(path.join(project.home, ".gitconfig"), settings);
  expect((await project.run()).exitCode).toBe(0);
  expect(project.git("cat-file", "commit", "HEAD")).toContain("BEGIN SSH SIGNATURE");
});

test("git works in a submodule, which borrows its objects too", async () => {
  const project = createUserProject({
    agent: 'git -C library log --format=%s > "$SCRATCH/git" 2>&1; echo RAUF_DONE',
  });
  const library = path.join(project.scratch, "library");
  project.git("clone", "--quiet", ".", library);
  project.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library);
  project.git("commit", "--quiet", "--message", "Add a submodule");
  expect((await project.run()).exitCode).toBe(0);
  expect(project.told("git")).toBe("Start\n");
});
