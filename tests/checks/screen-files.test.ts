import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readPrivateFiles } from "../../services/checks/files/private-files.ts";
import { screenFiles } from "../../services/checks/screen-files.ts";
import { createRepository, type Files, scratchFolder, write } from "./repository.ts";

const SECRET = "made-up-4f9a1c7e2b";
const KEY_LINE = "TWFkZSB1cCBmb3IgYSB0ZXN0LCBhbmQgbm8ga2V5IGF0IGFsbC4gMDEyMzQ1Njc4";
const KEY = `-----BEGIN PRIVATE KEY-----\n${KEY_LINE}\n-----END PRIVATE KEY-----\n`;
const USER = {
  ".gitignore": ".env\n.npmrc\nconfig/server.pem\nlocal/\ndist/\nyarn.lock\n",
  ".env.example": "API_KEY=\nJWT_SECRET=default-for-development\n",
  ".env": `API_KEY=${SECRET}\nJWT_SECRET=default-for-development\nDB_PASSWORD=postgres\n`,
  "config/server.pem": KEY,
};

function screening(user: Files, work: Files, forced: string[] = []) {
  const { checkout, base, git } = createRepository(user);
  const directory = scratchFolder();
  write(directory, work);
  const tracked = git("ls-files").split("\n");
  const files = Object.keys(work).map((name) => ({
    path: name,
    isNew: !tracked.includes(name),
    forced: forced.includes(name),
  }));
  const request = { checkout, directory, base, files, messages: [], secrets: [] };
  return {
    git,
    directory,
    add: (name: string) => files.push({ path: name, isNew: true, forced: false }),
    run: async (more = {}) =>
      screenFiles({ ...request, user: await readPrivateFiles(checkout), ...more }),
    read: (name: string) => fs.readFileSync(path.join(directory, name), "latin1"),
  };
}

const CLEAN = { heldBack: [], messages: [], problems: [] };

test("copies of private files are held back, and a changed copy is kept", async () => {
  const { heldBack, problems } = await screening(USER, {
    "settings/server.pem": KEY,
    "notes.txt": USER[".env"],
    ".env.bak": `${USER[".env"]}MORE=1\n`,
  }).run();
  expect(heldBack).toEqual([
    { path: "settings/server.pem", keep: false },
    { path: "notes.txt", keep: false },
    { path: ".env.bak", keep: true },
  ]);
  expect(problems).toHaveLength(3);
  expect(problems.join()).not.toContain(SECRET);
});

test.each([
  [".env", `export STRIPE_SECRET_LIVE="${SECRET}" # mine`],
  [".env", `DATABASE_URL=postgres://app:${SECRET}@localhost/app`],
  [".npmrc", `//registry.example.com/:_authToken=${SECRET}`],
  ["local/settings.json", `{"service":{"apiKey":"${SECRET}"}}`],
  ["local/database.yml", `production:\n  password: ${SECRET}\n`],
  ["local/master.key", `${SECRET}\n`],
])("a secret from %s is overwritten in source, and the rest stays: %s", async (name, text) => {
  const work = screening(
    { ...USER, [name]: text },
    { "a.js": Buffer.from(`\xe9 "${SECRET}";`, "latin1") },
  );
  fs.chmodSync(path.join(work.directory, "a.js"), 0o755);
  const { heldBack, problems } = await work.run();
  expect([heldBack, work.read("a.js")]).toEqual([[], '\xe9 "[redacted]";']);
  expect(problems).toEqual([expect.stringMatching(/^a\.js: a secret/)]);
  expect(fs.statSync(path.join(work.directory, "a.js")).mode & 0o100).toBe(0o100);
});

test("a secret in a message, a name, a binary file or a pasted key is found", async () => {
  const work = screening(USER, {
    [`${SECRET}.log`]: "",
    "a.db": `\0${SECRET}`,
    "a.js": JSON.stringify(KEY),
  });
  const result = await work.run({
    messages: ["Fine", "Use given-in-1-setting"],
    secrets: ["given-in-1-setting"],
  });
  expect(result.messages).toEqual(["Fine", "Use [redacted]"]);
  expect(result.heldBack.map((each) => each.path)).toEqual([`${SECRET}.log`, "a.db"]);
  expect(result.problems.join()).not.toContain(SECRET);
  expect(work.read("a.js")).not.toContain(KEY_LINE);
});

test("what the base holds and a plain word are no secrets, and dependencies are not read", async () => {
  const user = { ...USER, "local/node_modules/a/.env": "TOKEN=in-1-dependency" };
  const work = { "a.yml": "default-for-development postgres in-1-dependency" };
  expect(await screening(user, work).run()).toEqual(CLEAN);

  const unedited = { ...USER, ".env": USER[".env.example"] };
  expect(await screening(unedited, { ".env.sample": USER[".env.example"] }).run()).toEqual(CLEAN);
});

test.each(["test-secret", "password123", "your-api-key", "./service-account.json", "${OTHER_KEY}"])(
  "%s in the user's .env may stand in the work",
  async (value) => {
    const work = screening({ ...USER, ".env": `API_KEY=${value}` }, { "README.md": value });
    expect(await work.run()).toEqual(CLEAN);
  },
);

test("ignored files that show are held back, but for a lock file and a forced or changed one", async () => {
  const ignored = {
    ".env": "KEY=1",
    "dist/a.js": "a",
    "dist/b.js": "b",
    "dist/c.js": "c",
    "yarn.lock": "l",
  };
  const work = { ...ignored, "dist/c.js": "C" };
  const result = await screening({ ...USER, ...ignored }, work, [".env", "dist/b.js"]).run();
  expect(result.heldBack.map((each) => each.path)).toEqual([".env", "dist/a.js"]);
  expect(result.problems).toEqual([expect.stringMatching(/^\.env: /)]);
});

test("new dependency folders are held back whole, but not a fixture or a committed one", async () => {
  const work = screening(
    { "action/node_modules/a/index.js": "" },
    {
      "action/node_modules/b/index.js": "",
      "test/fixtures/node_modules/a/index.js": "",
      "test/__pycache__/a.pyc": "",
      "python/pyvenv.cfg": "",
      "python/lib/site-packages/a.py": "",
    },
  );
  for (let index = 0; index < 50_000; index++) work.add(`node_modules/p${index}/index.js`);
  const { heldBack, problems } = await work.run();
  expect(heldBack.map((each) => each.path)).toEqual([
    "test/__pycache__/",
    "python/",
    "node_modules/",
  ]);
  expect(problems).toHaveLength(1);
});

test("a repository is held back unless .gitmodules lists it, and a link is not followed", async () => {
  const work = screening(USER, { ".gitmodules": '[submodule "a"]\npath = libs/a\n' });
  fs.writeFileSync(path.join(work.directory, "outside"), SECRET);
  fs.symlinkSync("outside", path.join(work.directory, "link"));
  for (const name of ["libs/a/", "libs/b/", "link", "vanished"]) work.add(name);
  expect((await work.run()).heldBack).toEqual([{ path: "libs/b/", keep: true }]);
  expect(work.read("outside")).toBe(SECRET);
});

test("a file over 50 MB is held back, unless LFS is installed and tracks it", async () => {
  const work = screening(
    {},
    { ".gitattributes": "*.bin filter=lfs", core: "", "a.bin": "", "a.csv": "" },
  );
  for (const name of ["core", "a.bin", "a.csv"])
    fs.truncateSync(path.join(work.directory, name), 51 * 2 ** 20);
  work.git("config", "filter.lfs.clean", "cat");
  expect((await work.run()).heldBack).toEqual([
    { path: "core", keep: false },
    { path: "a.csv", keep: true },
  ]);
});
