import type { Environment, SandboxNeeds } from "./provider.ts";

/** The needs of several parts as one. Each part gives the lists that it has. */
export function allNeeds(...parts: Partial<SandboxNeeds>[]): SandboxNeeds {
  const all = (list: Exclude<keyof SandboxNeeds, "frozen">) => [
    ...new Set(parts.flatMap((part) => part[list] ?? [])),
  ];
  return {
    write: all("write"),
    frozen: parts.flatMap((part) => part.frozen ?? []),
    read: all("read"),
    variables: all("variables"),
    hosts: all("hosts"),
  };
}

/** The variables whose names match, and the host of each one that holds a server's address. */
export function variablesLike(env: Environment, pattern: RegExp): Partial<SandboxNeeds> {
  const variables = Object.keys(env).filter((name) => env[name] && pattern.test(name));
  const addresses = variables.flatMap(
    (name) => (/_(?:URL|ENDPOINT)$/.test(name) && env[name]) || [],
  );
  const hosts = addresses.flatMap((url) => (URL.canParse(url) && new URL(url).host) || []);
  return { variables, hosts };
}

/**
 * A folder that the agent writes, and the names in it that it must not. A name without a dot is a
 * folder. `required` has the JSON files that are not valid without a certain key.
 */
export function stateFolder(
  folder: string,
  settings: string[],
  required: Record<string, string> = {},
): Partial<SandboxNeeds> {
  const blank = (name: string) => {
    if (name in required) return `{ "${required[name]}": {} }\n`;
    if (/\.jsonc?$/.test(name)) return "{}\n";
    return name.includes(".") ? "" : undefined;
  };
  const names = [...settings, ...Object.keys(required)];
  return {
    write: [folder],
    frozen: names.map((name) => ({ path: `${folder}/${name}`, blank: blank(name) })),
  };
}

export function amazonCloud(env: Environment): SandboxNeeds {
  return allNeeds(variablesLike(env, /^AWS_/), {
    read: ["~/.aws", ...filesIn(env, /^AWS_\w+_FILE$/)],
    hosts: ["*.amazonaws.com"],
  });
}

export function googleCloud(env: Environment): SandboxNeeds {
  return allNeeds(variablesLike(env, /^(?:GOOGLE_|GCLOUD_|CLOUDSDK_|CLOUD_ML_|VERTEX_)/), {
    read: [
      env.CLOUDSDK_CONFIG || "~/.config/gcloud",
      ...filesIn(env, /^GOOGLE_APPLICATION_CREDENTIALS$/),
    ],
    hosts: ["*.googleapis.com"],
  });
}

const VENDORS =
  "ANTHROPIC|OPENAI|AZURE_OPENAI|GEMINI|GOOGLE_GENERATIVE_AI|OPENROUTER|AI_GATEWAY|CEREBRAS|DEEPSEEK|FIREWORKS|GROQ|KIMI|MINIMAX|MISTRAL|MOONSHOT|OLLAMA|OPENCODE|TOGETHER|XAI|ZAI";

/** For an agent that works with any vendor's models. A cloud's login, which can do far more, is left out. */
export function anyVendor(env: Environment): SandboxNeeds {
  return allNeeds(variablesLike(env, new RegExp(`^(?:${VENDORS})_|^AWS_BEARER_TOKEN_BEDROCK$`)), {
    hosts: [
      "*.anthropic.com",
      "*.openai.com",
      "chatgpt.com",
      "generativelanguage.googleapis.com",
      "openrouter.ai",
    ],
  });
}

function filesIn(env: Environment, pattern: RegExp): string[] {
  return Object.entries(env).flatMap(([name, file]) =>
    pattern.test(name) && file?.startsWith("/") ? file : [],
  );
}
