import { homedir } from "node:os";
import path from "node:path";
import type { SandboxNeeds } from "../../../providers/provider.ts";
import { readText } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";

const REGISTRIES = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io"],
  ...["pypi.org", "files.pythonhosted.org"],
  ...["proxy.golang.org", "sum.golang.org"],
  ...["crates.io", "index.crates.io", "static.crates.io"],
  ...["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org"],
  ...["rubygems.org", "index.rubygems.org", "api.nuget.org", "repo.packagist.org"],
  ...["repo.hex.pm", "pub.dev"],
];
const REGISTRY_VARIABLE =
  /^(npm_config_registry|(PIP|UV)_(EXTRA_)?INDEX_URL|UV_DEFAULT_INDEX|GOPROXY)$/i;

/** What a command can reach in the strict sandbox, each as `host` or `host:port`. */
export function allowedHosts(workspace: Workspace, needs?: SandboxNeeds): string[] {
  const listed = workspace.settings.sandboxAllow.hosts ?? [];
  return [
    ...new Set([...REGISTRIES, ...ownRegistries(workspace), ...listed, ...(needs?.hosts ?? [])]),
  ];
}

/** The mirrors that the user has set. The workspace's `.npmrc` is the agent's, and does not count. */
function ownRegistries({ projectPath }: Workspace): string[] {
  const inFiles = [homedir(), projectPath].flatMap(
    (folder) => readText(path.join(folder, ".npmrc"))?.match(/^(@[\w.-]+:)?registry *=.*/gm) ?? [],
  );
  const inVariables = Object.entries(process.env)
    .filter(([name]) => REGISTRY_VARIABLE.test(name))
    .map(([, value]) => value);
  const addresses = [...inFiles, ...inVariables].join(" ").match(/https?:\/\/[^\s,|"]+/g) ?? [];
  return addresses.filter((each) => URL.canParse(each)).map((each) => new URL(each).host);
}
