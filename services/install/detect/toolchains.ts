import { shellWord } from "../../../schemas/text.ts";
import type { Detected } from "./detected.ts";
import type { ProjectFiles } from "./project.ts";

// The stacks whose own tool has a command for each check.

export const CMAKE_FOLDER = "cmake-build-verify";

const NOT_IN_CI = "the project's CI does not run it";

export function detectGo(project: ProjectFiles): Detected | undefined {
  if (!project.has("go.mod")) return undefined;
  return {
    stack: "go",
    monorepo: project.has("go.work"),
    commands: {
      test: "go test ./...",
      lint: "go vet ./...",
      build: "go build -o /dev/null ./...",
      // gofmt lists the files that it would change, and exits with 0 either way.
      format: "! gofmt -l . | grep -Ev '(^|/)(vendor|testdata)/'",
    },
  };
}

export function detectRust(project: ProjectFiles): Detected | undefined {
  if (!project.has("Cargo.toml")) return undefined;
  const monorepo = /^\[workspace\]/m.test(project.read("Cargo.toml"));
  const scope = monorepo ? " --workspace" : "";
  const isStrict = /clippy.*(-D ?|--deny[ =])warnings/.test(project.ci);
  const format = "cargo fmt --all --check";
  const isFormatted =
    !project.ci || /fmt/.test(project.ci) || project.has("rustfmt.toml", ".rustfmt.toml");
  return {
    stack: "rust",
    monorepo,
    commands: {
      test: `cargo test${scope}`,
      lint: `cargo clippy${scope}${isStrict ? " -- -D warnings" : ""}`,
      build: `cargo build${scope}`,
      format: isFormatted ? format : null,
    },
    leftOut: isFormatted ? [] : [{ command: format, because: NOT_IN_CI }],
  };
}

export function detectGradle(project: ProjectFiles): Detected | undefined {
  if (!project.list().some((name) => /^(build|settings)\.gradle(\.kts)?$/.test(name)))
    return undefined;
  // A daemon would outlive the command.
  const test = `${project.has("gradlew") ? "./gradlew" : "gradle"} --no-daemon check`;
  return { stack: "gradle", commands: { test } };
}

export function detectMaven(project: ProjectFiles): Detected | undefined {
  if (!project.has("pom.xml") || project.has("gradlew")) return undefined;
  const test = `${project.has("mvnw") ? "./mvnw" : "mvn"} --batch-mode verify`;
  return { stack: "maven", commands: { test } };
}

export function detectDotnet(project: ProjectFiles): Detected | undefined {
  const named = (pattern: RegExp) => project.list().filter((name) => pattern.test(name));
  // Of several solutions, the one with the shortest name is usually the whole.
  const [solution] = named(/\.slnx?$/).toSorted((first, second) => first.length - second.length);
  const file = solution ?? named(/\.(cs|fs|vb)proj$/)[0];
  if (!file || !/\.(cs|fs|vb)proj/.test(file + project.read(file))) return undefined;
  // `dotnet test` passes where there is no test, and builds only what the tests need.
  const hasTests = /(test|spec)[^"\n]*proj"|Test\.Sdk|xunit|nunit|mstest/i.test(project.read(file));
  const run = (verb: string) => `dotnet ${verb} ${shellWord(file)}`;
  return {
    stack: "dotnet",
    commands: {
      test: hasTests ? `${run("build")} && ${run("test")} --no-build` : null,
      build: hasTests ? null : run("build"),
      format: project.ci.includes("dotnet format") ? `${run("format")} --verify-no-changes` : null,
    },
  };
}

export function detectRuby(project: ProjectFiles): Detected | undefined {
  if (!project.has("Gemfile", "Rakefile")) return undefined;
  const gems = project.read(
    "Gemfile",
    ...project.list().filter((name) => name.endsWith(".gemspec")),
  );
  const run = (command: string | false) =>
    command ? `${project.has("Gemfile") ? "bundle exec " : ""}${command}` : null;
  const hasGem = (name: string) => new RegExp(`^[^#\\n]*["']${name}[-"']`, "m").test(gems);
  const hasTask = /TestTask|task\W+test\b/.test(project.read("Rakefile"));
  const ownTests = project.has("bin/rails") ? "rails test" : hasTask && "rake test";
  const test = run(
    project.has(".rspec") || (project.has("spec") && hasGem("rspec")) ? "rspec" : ownTests,
  );
  const lint = run(hasGem("standard") ? "standardrb" : hasGem("rubocop") && "rubocop");
  // A Gemfile with neither is there for a website or a release tool.
  if (!test && !lint) return undefined;
  const isLinted = !project.ci || /rubocop|standard/i.test(project.ci + project.read("Rakefile"));
  return {
    stack: "ruby",
    commands: { test, lint: isLinted ? lint : null },
    leftOut: lint && !isLinted ? [{ command: lint, because: NOT_IN_CI }] : [],
  };
}

export function detectCmake(project: ProjectFiles): Detected | undefined {
  if (!project.has("CMakeLists.txt")) return undefined;
  const lists = project.read("CMakeLists.txt", "test/CMakeLists.txt", "tests/CMakeLists.txt");
  const build = `cmake -S . -B ${CMAKE_FOLDER} && cmake --build ${CMAKE_FOLDER}`;
  const test = `${build} && ctest --test-dir ${CMAKE_FOLDER} --output-on-failure --no-tests=error`;
  const hasTests = /^[^#\n]*(enable_testing|include *\( *CTest)/im.test(lists);
  if (!hasTests) return { stack: "cmake", commands: { build } };
  // After cmake, CI's `make test` is for the Makefile that CMake has made.
  const isOfCi = /\bctest\b|\bcmake (\.|-[BS])[^]*\bmake test/.test(project.ci);
  return { stack: "cmake", commands: { test }, ofCi: isOfCi ? ["test"] : [] };
}
