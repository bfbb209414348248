import { readdirSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { item, parseLines } from "../support/project.ts";
import { createOldProject, HANG, SECRET } from "../upgrade/old-project.ts";
import { buildRelease1 } from "../upgrade/release-1.ts";

type Project = ReturnType<typeof createOldProject>;

const WRITE = 'echo "$ID" > "$ID.txt"';
const SECOND = ["--backlog", "specs/second"];
const PARALLEL = ["--parallel", "2"];

beforeAll(buildRelease1);

async function succeed(project: Project, ...args: string[]) {
  const result = await project.rauf(...args);
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result;
}

/** The user has the checkout back, and nothing of release 1.0's run is left. */
function expectUpgraded(project: Project, status = "") {
  expect(project.git("branch", "--show-current")).toBe("work");
  expect(project.git("status", "--porcelain", "--", ":!.rauf/backlog.json")).toBe(status);
  expect(project.git("ls-files", "-v")).not.toMatch(/^h/m);
  expect(project.read(".env")).toBe(`API_TOKEN=${SECRET}\n`);
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  const inGit = readdirSync(project.path(".git/rauf"), { recursive: true });
  expect(inGit.filter((name) => /slots|kept|staged|upgrade|progress-/.test(name))).toEqual([]);
  const pools = path.join(project.home, ".rauf/worktrees");
  expect(project.exists(pools) ? readdirSync(pools) : []).toEqual([]);
}

function withSubmodule(options: Parameters<typeof createOldProject>[0]) {
  const project = createOldProject(options);
  const library = path.join(project.scratch, "library");
  project.write(`${library}/lib.txt`, "one\n");
  project.git("init", "--quiet", library);
  project.git("-C", library, "add", "lib.txt");
  project.git("-C", library, "commit", "--quiet", "--message", "Start");
  project.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library, "lib");
  project.commitAll("Add the library");
  return project;
}

const setAside = (project: Project) => project.git("show", ...project.refs("set-aside"));

describe("a run of release 1.0 that ended", () => {
  test("is read, answered and resumed with its flags, its archive and its parked work", async () => {
    const project = createOldProject({
      items: [item("001"), item("002"), item("003", { dependsOn: ["001", "002"] })],
      agent: `${WRITE}
        if [ $ID$N = 0021 ]; then echo half > half.txt; echo "RAUF_NEEDS_HUMAN: Which colour?"; else echo RAUF_DONE; fi`,
    });
    expect(await project.runOld("--retries", "7", ...PARALLEL)).toBe(3);
    const oldEvents = project.events();
    expect((await project.rauf("status", ".", "--json")).json().loopState).toBe("PAUSED_HUMAN");
    expect((await project.rauf("report", ".")).stdout).toMatch(/Which colour\?/);
    expect((await succeed(project, "log", ".")).stdout).toMatch(/001/);
    const [transcript] = readdirSync(project.path(".rauf/transcripts"));
    expect(await project.old("backlog", "sweep", ".", "--yes")).toBe(0);

    await succeed(project, "backlog", "answer", ".", "002", "Green");
    await succeed(project, "resume", ".");
    expect(project.landed()).toEqual(["001", "002", "003"]);
    expect(project.filesOf("002")).toEqual(["002.txt", "half.txt"]);
    expect(project.prompt("002", 2)).toMatch(/Green/);
    expect(project.state().options).toMatchObject({ maxRetries: 7, parallel: 2 });
    expect(project.refs()).toEqual([]);
    expect(project.exists(`.rauf/transcripts/${transcript}`)).toBe(true);
    const [pastRun] = readdirSync(project.path(".rauf/runs"));
    expect(parseLines(project.read(`.rauf/runs/${pastRun}`))).toMatchObject([
      ...oldEvents,
      { seq: oldEvents.length, trigger: "ANSWER" },
    ]);
    expectUpgraded(project);
  });

  test("has its finished work landed without another agent", async () => {
    const project = createOldProject();
    project.hook("commit-msg", '! grep -q "^\\[rauf\\]" "$1"');
    await project.runOld();
    expect(project.refs()).toHaveLength(1);
    project.remove(".git/hooks/commit-msg");
    await succeed(project, "resume", ".");
    expect([project.landed(), project.spawns(), project.refs()]).toEqual([["001"], ["001"], []]);
  });

  test("never lands a secret that it has parked", async () => {
    const project = createOldProject({
      agent: `if [ $N = 1 ]; then cp .env copy.txt; ${WRITE}; echo "RAUF_BLOCKED: later"; else echo RAUF_DONE; fi`,
    });
    await project.runOld();
    expect(project.git("show", ...project.refs())).toMatch(SECRET);
    await succeed(project, "resume", ".", "--retry-blocked");
    expect(project.filesOf("001")).toEqual(["001.txt"]);
    expect(project.git("log", "--all", "--patch")).not.toMatch(SECRET);
  });

  test("keeps the parked work that it could not bring back", async () => {
    const project = createOldProject({
      agent: `case $N in 1) echo first > app.txt ;; 2) echo second > second.txt ;; *) echo RAUF_DONE; exit ;; esac
        echo "RAUF_BLOCKED: later"`,
    });
    await project.runOld();
    project.write("app.txt", "the user's\n");
    project.git("commit", "--quiet", "--all", "--message", "Mine");
    await project.runOld("--retry-blocked");
    expect(project.git("show", project.refs()[1])).toMatch(/"leftParked"/);
    await succeed(project, "resume", ".", "--retry-blocked");
    expect(project.filesOf("001")).toEqual(["second.txt"]);
    expect(setAside(project)).toMatch(/^\+first$/m);
  });

  test("loses nothing that was unsaved in an idle worktree", async () => {
    const project = createOldProject();
    await project.runOld(...PARALLEL);
    const worktree = /^worktree (.*\.rauf.*)$/m.exec(
      project.git("worktree", "list", "--porcelain"),
    )[1];
    project.write(`${worktree}/committed.txt`, "committed there\n");
    project.git("-C", worktree, "add", "committed.txt");
    project.git("-C", worktree, "commit", "--quiet", "--message", "Mine");
    project.write(`${worktree}/app.txt`, "edited there\n");
    project.write(`${worktree}/notes.local`, "ignored there\n");
    await succeed(project, "reset", ".");
    expect(setAside(project)).toMatch(/edited there[^]*committed there/);
    const folder = /Moved notes\.local from .* to (.*)/.exec(project.read(".rauf/rauf.log"))[1];
    expect(project.read(`${folder}/notes.local`)).toBe("ignored there\n");
    expectUpgraded(project);
  });

  test("keeps a landed commit of a submodule that only its worktree had", async () => {
    const project = withSubmodule({
      agent: "echo two > lib/lib.txt; git -C lib commit -qam Two; echo RAUF_DONE",
    });
    await project.runOld(...PARALLEL);
    const landed = project.git("rev-parse", "HEAD:lib");
    expect(() => project.git("-C", "lib", "cat-file", "-e", landed)).toThrow();
    await succeed(project, "reset", ".");
    expect(project.git("-C", "lib", "show", `${landed}:lib.txt`)).toBe("two");
  });

  test("leaves no worktree behind when rauf is uninstalled", async () => {
    const project = createOldProject();
    await project.runOld(...PARALLEL);
    await succeed(project, "uninstall", ".", "--yes");
    expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  });
});

describe.each([
  ["the checkout", []],
  ["a worktree", PARALLEL],
])("a run of release 1.0 that was killed in %s", (_, flags) => {
  test("goes on with the agent's edits and commits", async () => {
    const project = createOldProject({
      agent: `if [ $N = 1 ]; then echo a > a.txt; git add a.txt; git commit -qm "Add a"; echo two > app.txt; fi
        ${HANG}; ${WRITE}; echo RAUF_DONE`,
    });
    await project.killOld(...flags);
    expect((await project.rauf("status", ".")).stdout).toMatch(/rauf resume/);
    expect((await project.rauf("report", ".")).stdout).toMatch(/001/);
    await succeed(project, "resume", ".");
    expect(project.isRunning("hanging")).toBe(false);
    expect(project.filesOf("001")).toEqual(["001.txt", "a.txt", "app.txt"]);
    expect(project.git("log", "--format=%s")).not.toMatch(/^Add a/m);
    expect(project.git("log", "--grep=^Rauf-Item")).toMatch(/Add a/);
    expect(project.notices()).toMatch(
      /Moved the edits of item 001 .* to refs\/rauf\/\S+: a.txt, app.txt/,
    );
    expectUpgraded(project);
  });

  test.each(["verify", "pre-commit", "post-commit"])(
    "during %s lands once, with no new agent",
    async (stage) => {
      const project = createOldProject({ verify: stage === "verify" ? HANG : "true" });
      if (stage !== "verify") project.hook(stage, `[ -n "$RAUF_ITEM_ID" ] || exit 0; ${HANG}`);
      await project.killOld(...flags);
      await succeed(project, "resume", ".");
      expect([project.landed(), project.spawns()]).toEqual([["001"], ["001"]]);
      expect([project.statuses(), project.filesOf("001")]).toEqual([
        { "001": "done" },
        ["001.txt"],
      ]);
      expect([project.refs(), project.refs("set-aside")]).toEqual([[], []]);
      expectUpgraded(project);
    },
  );

  test("has a secret taken out of work that it called done", async () => {
    const project = createOldProject({
      agent: `echo "token = ${SECRET}" >> app.txt; echo RAUF_DONE`,
      verify: HANG,
    });
    await project.killOld(...flags);
    await succeed(project, "reset", ".");
    expect(project.parkedFiles("001")).toEqual(["app.txt"]);
    expect(project.git("log", "--all", "--patch")).not.toMatch(new RegExp(`${SECRET}|"claim"`));
    expectUpgraded(project);
  });

  test("on a second backlog, is continued only as that one", async () => {
    const items = [item("001", { title: "Of the second" })];
    const project = createOldProject({
      files: { "specs/second/backlog.json": { project: "second", description: "", items } },
      agent: `if grep -q "Of the second" "$PROMPT"; then [ $N = 2 ] && echo half > half.txt; ${HANG}
        elif [ $N = 1 ]; then echo first > first.txt; echo "RAUF_BLOCKED: later"; exit; fi
        echo RAUF_DONE`,
    });
    await project.runOld();
    await project.killOld(...SECOND, ...flags);
    expect(await project.rauf("resume", ".", "--retry-blocked")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/rauf resume .*--backlog specs\/second/),
    });
    const changed = () => project.git("show", "--name-only", "--format=", "--", "*.txt");

    await succeed(project, "resume", ".", ...SECOND);
    expect(project.git("log", "--name-only", "--format=", "main..", "--", "*.txt")).toBe(
      "half.txt",
    );
    expect(project.readJson("specs/second/backlog.json").items[0].status).toBe("done");
    await succeed(project, "resume", ".", "--retry-blocked");
    expect([changed(), project.refs()]).toEqual(["first.txt", []]);
    expectUpgraded(project);
  });

  test("beside a submodule goes on, and leaves that alone", async () => {
    const project = withSubmodule({ agent: `cp lib/lib.txt "$N.txt"; ${HANG}; echo RAUF_DONE` });
    await project.killOld(...flags);
    await succeed(project, "resume", ".");
    expect([project.filesOf("001"), project.read("lib/lib.txt")]).toEqual([
      ["1.txt", "2.txt"],
      "one\n",
    ]);
    expectUpgraded(project);
  });

  test.each(["the agent", "verify"])(
    "during %s lands a commit that was made in a submodule",
    async (stage) => {
      const project = withSubmodule({
        agent: `if [ $N = 1 ]; then echo two > lib/lib.txt; git -C lib commit -qam Two; fi
          ${stage === "verify" ? "" : HANG}
          echo RAUF_DONE`,
        verify: HANG,
      });
      await project.killOld(...flags);
      await succeed(project, "resume", ".");
      const commit = project.git("rev-parse", "HEAD:lib");
      expect(project.git("-C", "lib", "show", `${commit}:lib.txt`)).toBe("two");
      expectUpgraded(project);
    },
  );

  test("keeps an edit in a submodule that was not committed", async () => {
    const project = withSubmodule({ agent: `echo two > lib/lib.txt; ${WRITE}; ${HANG}` });
    await project.killOld(...flags);
    await succeed(project, "reset", ".");
    const folder = /Moved lib from .* to (.*)/.exec(project.read(".rauf/rauf.log"))?.[1] ?? ".";
    expect(project.read(`${folder}/lib/lib.txt`)).toBe("two\n");
    expect(project.parkedFiles("001")).toEqual(["001.txt"]);
  });

  test("is upgraded although the upgrade is killed after each of its changes", async () => {
    const project = createOldProject({
      agent: `git switch -qc side; echo a > a.txt; git add a.txt; git commit -qm "Add a"
        echo b > b.txt; rm app.txt; ${HANG}`,
    });
    await project.killOld(...flags);
    project.wrapGit(`"$GIT" "$@" || exit
      case " $* " in *" update-ref "* | *" restore "* | *" symbolic-ref "* | *" reset "* | *" write-tree "*)
        echo >> "$SCRATCH/steps"; [ $(wc -l < "$SCRATCH/steps") != "$LAST" ] || kill -9 $PPID ;;
      esac`);
    let last = 0;
    let code = null;
    while (code === null) {
      project.write(path.join(project.scratch, "steps"), "");
      ({ code } = await project.start(["reset", "."], { env: { LAST: ++last } }).finished);
    }
    expect([code, last > 2, project.refs().length]).toEqual([0, true, 1]);
    expect(project.parkedFiles("001")).toEqual(["a.txt", "app.txt", "b.txt"]);
    expectUpgraded(project);
  });
});

describe("a run of release 1.0 that was killed", () => {
  test("after its agent wrecked the checkout gives that back", async () => {
    const project = createOldProject({
      agent: `rm -r .rauf .rauf.json .gitignore; cp .env copy.txt; echo a > a.txt
        git add .env a.txt; git commit -qm Wreck; git switch -qc side; ${HANG}`,
    });
    await project.killOld();
    await succeed(project, "reset", ".");
    expect(project.parkedFiles("001")).toEqual([".gitignore", "a.txt", "copy.txt"]);
    expect(project.git("log", "--patch", "work", ...project.refs())).not.toMatch(SECRET);
    expect([project.statuses(), project.read("mine.local")]).toEqual([
      { "001": "pending" },
      "mine\n",
    ]);
    expectUpgraded(project);
  });

  test("does not believe a status that its agent wrote", async () => {
    const project = createOldProject({
      agent: `${WRITE}; if [ $N = 1 ]; then kill -STOP $PPID
        sed s/in_progress/done/ .rauf/backlog.json > "$SCRATCH/b"; cp "$SCRATCH/b" .rauf/backlog.json; fi
        ${HANG}; echo RAUF_DONE`,
    });
    await project.killOld();
    expect(project.statuses()).toEqual({ "001": "done" });
    await succeed(project, "loop", "run", ".");
    expect([project.landed(), project.spawns()]).toEqual([["001"], ["001", "001"]]);
  });

  test("keeps what the user has committed, made and hidden from git since", async () => {
    const project = createOldProject({ verify: HANG, files: { "local.txt": "shared\n" } });
    await project.killOld();
    project.write("later.txt", "later\n");
    project.git("add", "later.txt");
    project.git("commit", "--quiet", "--message", "Later", "later.txt");
    project.write("app.txt", "edited later\n");
    project.write("new.txt", "new\n");
    project.git("update-index", "--skip-worktree", "local.txt");
    project.write("local.txt", "only here\n");
    await succeed(project, "resume", ".");
    expect(project.git("log", "--format=%s")).toMatch(/^Later$/m);
    expect([project.filesOf("001"), project.read("local.txt")]).toEqual([
      ["001.txt"],
      "only here\n",
    ]);
    expect(setAside(project)).toMatch(/edited later/);
    expectUpgraded(project, "?? new.txt");
  });

  test("leaves the files of a user who has gone to another branch", async () => {
    const project = createOldProject({
      agent: `echo a > a.txt; git add a.txt; git commit -qm "Add a"; ${HANG}`,
    });
    await project.killOld();
    project.git("switch", "--quiet", "main");
    project.write("app.txt", "on main\n");
    await succeed(project, "reset", ".");
    expect([project.git("branch", "--show-current"), project.read("app.txt")]).toEqual([
      "main",
      "on main\n",
    ]);
    expect(project.parkedFiles("001")).toEqual(["a.txt"]);
    expect(project.git("log", "--format=%s", "work")).not.toMatch(/Add a/);
  });

  test("takes back a commit that a hook changed, which nobody has verified", async () => {
    const project = createOldProject();
    project.hook("pre-commit", "if once change; then echo bad > app.txt; git add app.txt; fi");
    project.hook("post-commit", HANG);
    await project.killOld();
    expect(project.filesOf("001")).toEqual(["001.txt", "app.txt"]);
    await succeed(project, "resume", ".");
    expect([project.landed(), project.filesOf("001")]).toEqual([["001"], ["001.txt"]]);
    expectUpgraded(project);
  });

  test.each([
    ["in the middle of", 'printf "one\\ntw" > app.txt; echo 001 > 001.txt'],
    ["just after", '"$GIT" "$@"'],
  ])("%s a fast-forward lands once", async (_, written) => {
    const project = createOldProject({ agent: `${WRITE}; echo two >> app.txt; echo RAUF_DONE` });
    project.wrapGit(
      `case " $* " in *" --ff-only "*) ${written}; ${HANG} ;; esac; exec "$GIT" "$@"`,
    );
    await project.killOld(...PARALLEL);
    await succeed(project, "resume", ".");
    expect([project.landed(), project.spawns()]).toEqual([["001"], ["001"]]);
    expect(project.read("app.txt")).toBe("one\ntwo\n");
    expectUpgraded(project);
  });

  test.each(["002", "review"])("at %s still reviews every item", async (id) => {
    const project = createOldProject({
      items: [item("001"), item("002")],
      agent: `${WRITE}; if [ $ID = ${id} ]; then ${HANG}; fi; echo RAUF_DONE`,
    });
    await project.killOld("--review");
    await succeed(project, "resume", ".");
    expect(project.events("review_started")).toMatchObject([{ completedItemIds: ["001", "002"] }]);
    expectUpgraded(project);
  });
});
