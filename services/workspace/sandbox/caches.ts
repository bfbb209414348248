/** The folders in HOME that a tool must be able to write. */
interface ToolFolders {
  /** Where this program is installed, its missing folders are made. */
  program?: string;
  /**
   * They also hold programs or settings that the user's own commands run, so the sandbox has a
   * folder of its own in their place.
   */
  replaced?: string[];
  /** Downloaded packages that builds read in place, and that may be private. They stay shared. */
  shared?: string[];
  /** What is still to be seen in a replaced folder. */
  readable?: string[];
}

export const TOOL_FOLDERS: ToolFolders[] = [
  {
    program: "sh",
    replaced: ["$XDG_CACHE_HOME", "~/.cache"],
    readable: ["ms-playwright", "Cypress", "puppeteer", "huggingface/hub", "torch", "nix"].map(
      (name) => `$XDG_CACHE_HOME/${name}`,
    ),
  },
  { program: "npm", replaced: ["$npm_config_cache"], shared: ["$npm_config_cache/_cacache"] },
  { program: "pnpm", replaced: ["$XDG_STATE_HOME/pnpm"], shared: ["$pnpm_config_store_dir"] },
  { program: "yarn", shared: ["~/.yarn/berry"] },
  { program: "bun", shared: ["~/.bun/install/cache"] },
  { program: "go", replaced: ["$GOCACHE"], shared: ["$GOMODCACHE", "$GOPATH/pkg/sumdb"] },
  { replaced: ["$UV_CACHE_DIR", "$PIP_CACHE_DIR", "$YARN_CACHE_FOLDER", "$CCACHE_DIR"] },
  { program: "cargo", shared: ["$CARGO_HOME/registry", "$CARGO_HOME/git"] },
  {
    program: "java",
    replaced: ["$GRADLE_USER_HOME", "~/.m2/wrapper"],
    shared: ["~/.m2/repository", "$GRADLE_USER_HOME/caches/modules-2"],
    readable: ["$GRADLE_USER_HOME/gradle.properties", "$GRADLE_USER_HOME/init.d"],
  },
  { program: "dotnet", replaced: ["$XDG_DATA_HOME/NuGet"], shared: ["~/.nuget/packages"] },
  { program: "dart", shared: ["~/.pub-cache/hosted", "~/.pub-cache/hosted-hashes"] },
];
