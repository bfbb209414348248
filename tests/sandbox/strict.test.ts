import { createServer } from "node:http";
import { expect, test } from "vitest";
import { item } from "../support/project.ts";
import { createUserProject, STRICT_TOOLS, listen } from "./user-project.ts";

const tools = [...STRICT_TOOLS, "curl"];

test("a listed loopback port is reached, directly or by the proxy, and no other", async () => {
  const reached: string[] = [];
  const serve = (name: string) =>
    listen(
      createServer((request, response) => {
        reached.push(`${name} ${request.url}`);
        response.end();
      }),
    );
  const [listed, other] = [await serve("listed"), await serve("other")];
  const project = createUserProject({
    tools,
    agent: `for port in ${listed} ${other}; do
        curl -s 127.0.0.1:$port/direct; curl -s --noproxy "" 127.0.0.1:$port/proxy
      done; echo RAUF_DONE`,
    options: { sandbox: "strict", sandboxAllow: { hosts: [`127.0.0.1:${listed}`] } },
  });
  expect((await project.run()).exitCode).toBe(0);
  expect(reached).toEqual(["listed /direct", "listed /proxy"]);
});

test("four workspaces listen on one port, which is taken on the machine too", async () => {
  const ids = ["a", "b", "c", "d"];
  const port = await listen(createServer((_, response) => response.end("the machine")));
  const project = createUserProject({
    tools,
    items: ids.map((id) => item(id)),
    agent: `node -e 'http.createServer((_, response) => response.end(process.argv[1]))
        .listen(${port}, "127.0.0.1", () => fs.writeFileSync(process.argv[2], ""))' $ID "$SCRATCH/up-$ID" &
      for id in ${ids.join(" ")}; do await up-$id; done
      curl -s 127.0.0.1:${port} > $ID.txt; echo RAUF_DONE`,
  });
  expect((await project.run("--sandbox", "strict", "--parallel", "4")).exitCode).toBe(0);
  expect(ids.map((id) => project.read(`${id}.txt`))).toEqual(ids);
});
