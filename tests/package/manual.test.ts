import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { marked, type Token } from "marked";
import { expect, test } from "vitest";
import { createProject, item, RAUF } from "../support/project.ts";

// The blocks of a page that open with "```sh run" run in order in one shell, where every command
// must succeed. "```sh run exit=3" expects that code of the block's last command instead. They start
// in an installed project with the items below, or with "```sh run new" in an empty folder.

const ITEMS = [
  item("001", { title: "Add a health check" }),
  item("002", { title: "Log each request", dependsOn: ["001"] }),
  item("003", { title: "Store the sessions" }),
];

const PLAN = {
  items: [
    item("a", { title: "Write the core", description: "First", dependsOn: [] }),
    item("b", { title: "Use it", description: "Second", dependsOn: ["a"] }),
  ],
};

const AGENT = `
case $ID in
  review) echo RAUF_DONE; exit ;;
  plan) echo '${JSON.stringify(PLAN)}' > rauf-plan.json; echo RAUF_DONE; exit ;;
esac
if [ "$ID-$N" = 003-1 ] && grep -q "Store the sessions" "$PROMPT"; then
  echo "RAUF_NEEDS_HUMAN:Which database should hold the sessions?"
else
  echo "$N" > "$ID.txt"; echo RAUF_DONE
fi`;

const root = path.resolve(import.meta.dirname, "../..");
const pages = [".", "docs"].flatMap((folder) =>
  fs
    .readdirSync(path.join(root, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.join(folder, name)),
);

function tokensOf(page: string, type: string) {
  const found: any[] = [];
  const tokens: Token[] = marked.lexer(fs.readFileSync(path.resolve(root, page), "utf8"));
  void marked.walkTokens(tokens, (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

const examplesOf = (page: string) =>
  tokensOf(page, "code").filter(({ lang }) => /^sh run\b/.test(lang));

function asShell({ lang, text: commands }) {
  const code = /\bexit=(\d+)/.exec(lang)?.[1];
  const body = code
    ? `set +e; (set -e\n${commands}\n); code=$?; set -e; [ $code = ${code} ]`
    : commands;
  return lang.includes(" new") ? `cd "$(mktemp -d "$SCRATCH/new-XXXX")"\n${body}` : body;
}

test.each(pages.filter((page) => examplesOf(page).length > 0))(
  "the examples in %s run",
  async (page) => {
    const project = createProject({ items: ITEMS, agent: AGENT });
    const { bin, dir, env, home, scratch } = project;
    fs.symlinkSync(RAUF, path.join(bin, "rauf"));
    project.write(path.join(bin, "npm"), "#!/bin/sh\n");
    project.write(path.join(home, ".rauf/config.json"), {
      defaultProvider: "generic-cli",
      providers: { "generic-cli": { binary: path.join(bin, "agent") } },
    });
    const script = ["exec 2>&1", ...examplesOf(page).map(asShell)].join("\n");
    const shell = spawn("bash", ["-exc", script], {
      cwd: dir,
      env: { ...env, TMPDIR: scratch },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [transcript, [code]] = await Promise.all([text(shell.stdout), once(shell, "exit")]);
    expect(code, transcript.slice(-3000)).toBe(0);
  },
);

test.each(pages)("the relative links in %s resolve", (page) => {
  const links = [...tokensOf(page, "link"), ...tokensOf(page, "image")].map(({ href }) => href);
  const broken = links.filter((href) => {
    if (/^[a-z]+:/.test(href)) return false;
    const [file, anchor] = decodeURI(href).split("#");
    const target = path.resolve(root, file ? path.join(path.dirname(page), file) : page);
    return !fs.existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

/** As GitHub makes them. */
function anchorsOf(file: string) {
  return tokensOf(file, "heading").map(({ text: title }) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}
