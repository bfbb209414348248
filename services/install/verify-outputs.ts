import { CMAKE_FOLDER } from "./detect/toolchains.ts";

/** What a tool writes into the project, and a word that shows a `.gitignore` to have it already. */
const OUTPUTS = [
  { tool: CMAKE_FOLDER, word: /^\/?cmake-build-\*/m, lines: [`/${CMAKE_FOLDER}/`] },
  { tool: /\b(python3?|pytest)\b/, word: /pycache|\*\.py[c[]/, lines: ["__pycache__/"] },
  { tool: /\buv run\b/, word: /egg-info/, lines: ["*.egg-info/"] },
  { tool: /\b(cargo|mvnw?)\b/, word: /target/, lines: ["target/", "!**/src/**/target/"] },
  { tool: /\bgradlew?\b/, word: /\.gradle/, lines: [".gradle/", "build/", "!**/src/**/build/"] },
  { tool: /\bdotnet\b/, word: /obj|\[Oo\]bj/, lines: ["obj/", "**/bin/Debug/"] },
];

/** The `.gitignore` lines without which the verify command would leave files to be committed. */
export function missingIgnores(verify: string, gitignore: string): string[] {
  return OUTPUTS.flatMap(({ tool, word, lines }) =>
    verify.match(tool) && !word.test(gitignore) ? lines : [],
  );
}
