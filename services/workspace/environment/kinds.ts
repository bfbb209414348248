// What an ignored path is, as far as its name tells.

function anyPart(...patterns: string[]): RegExp {
  return new RegExp(`(?:^|/)(?:${patterns.join("|")})(?:/|$)`);
}

/** Other people's packages. */
export const INSTALLED = anyPart("node_modules", "site-packages");

/** Python trusts these by the second and size of their source, which two trees can share. */
export const BYTECODE = /(?:^|\/)__pycache__$/;

/** Dependencies, build output and caches: what tools make, and nobody would miss. */
export const MADE_BY_TOOLS = anyPart(
  "node_modules|bower_components|site-packages|\\.?venv|vendor|Pods|\\.yarn|\\.pnp\\.[^/]+|\\.pnpm-store",
  "dist|_?build|\\.build|cmake-build-[^/]+|CMakeFiles|target|out|obj|coverage|htmlcov|test-results",
  "\\.(?:next|nuxt|output|svelte-kit|astro|turbo|nx|vite|gradle|tox|nox|hypothesis|nyc_output|terraform)",
  "\\.git|\\.husky/_|\\.DS_Store|\\.coverage|\\.[^/]*cache|__pycache__",
  "[^/]+\\.(?:log|pyc|o|a|so|dylib|class|map|tsbuildinfo|egg-info)",
);
