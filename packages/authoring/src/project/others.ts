/* Toolchains whose commands follow from one file, and task runners. */
import { firstIn, type ProjectFolder } from "./folder.ts";
import type { Detector, Toolchain } from "./toolchain.ts";

type Commands = Omit<Toolchain, "source">;

function byFile(names: readonly string[], commands: (folder: ProjectFolder) => Commands): Detector {
  return (folder) => {
    const source = firstIn(folder, ...names);
    return source === undefined ? undefined : { source, ...commands(folder) };
  };
}

export const OTHER_TOOLCHAINS: readonly Detector[] = [
  byFile(["Gemfile", "Gemfile.lock"], (folder) => ({
    setup: "bundle install",
    test: firstIn(folder, ".rspec", "spec")
      ? "bundle exec rspec"
      : firstIn(folder, "Rakefile") && "bundle exec rake test",
    lint: firstIn(folder, ".rubocop.yml") && "bundle exec rubocop",
  })),
  byFile(["composer.json", "composer.lock"], (folder) => ({
    setup: "composer install",
    test: firstIn(folder, "phpunit.xml", "phpunit.xml.dist") && "vendor/bin/phpunit",
  })),
  byFile(["pom.xml"], (folder) => ({ test: `${firstIn(folder, "mvnw") ? "./mvnw" : "mvn"} -B test` })),
  byFile(["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"], (folder) => ({
    test: `${firstIn(folder, "gradlew") ? "./gradlew" : "gradle"} test`,
  })),
  byFile(["mix.exs"], () => ({ setup: "mix deps.get", test: "mix test" })),
];

export const TASK_RUNNERS: readonly Detector[] = [
  taskRunner("make", ["GNUmakefile", "Makefile", "makefile"]),
  taskRunner("just", ["justfile", "Justfile", ".justfile"]),
];

function taskRunner(program: string, names: readonly string[]): Detector {
  return byFile(names, (folder) => {
    const text = folder.read(firstIn(folder, ...names) ?? "");
    const target = (...targets: string[]): string | undefined => {
      const found = targets.find((name) => new RegExp(`^${name} *:(?!=)`, "m").test(text));
      return found && `${program} ${found}`;
    };
    return { test: target("test", "check"), lint: target("lint"), types: target("typecheck", "type-check") };
  });
}
