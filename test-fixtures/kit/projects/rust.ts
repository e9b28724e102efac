import type { Project } from "./project.ts";

const manifest = (name: string, dependencies = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\n${dependencies}`;
const units = (body: string, tests: string) => `pub fn minutes(seconds: u32) -> u32 {
    ${body}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole() {
        assert_eq!(minutes(120), 2);
    }
${tests}}
`;

/** A test inside the file that it tests, and a new dependency that changes the workspace's lockfile. */
export const rust: Project = {
  needs: ["cargo"],
  files: {
    ".gitignore": "/target\n",
    "Cargo.toml": '[workspace]\nmembers = ["units", "billing"]\nresolver = "2"\n',
    "units/Cargo.toml": manifest("units"),
    "units/src/lib.rs": units("seconds / 60", ""),
    "billing/Cargo.toml": manifest("billing"),
    "billing/src/lib.rs": "pub const RATE: u32 = 5;\n",
  },
  prepare: "cargo test --workspace",
  tasks: `
  - id: round
    title: A minute that has begun counts
    touches: [units/src/lib.rs]
    check: cargo test -p units
    control: regression
  - id: cost
    title: Price a call
    after: [round]
    touches: [billing/src/, billing/Cargo.toml]
    tests: [billing/tests/cost.rs]
    checks:
      - run: cargo test -q -p billing --test cost
        control: discrimination
      - cargo build -q --locked
`,
  work: {
    round: {
      files: {
        "units/src/lib.rs": units(
          "(seconds + 59) / 60",
          "\n    #[test]\n    fn begun() {\n        assert_eq!(minutes(61), 2);\n    }\n",
        ),
      },
      runs: "cargo test --workspace",
    },
    cost: {
      files: {
        "billing/Cargo.toml": manifest("billing", 'units = { path = "../units" }\n'),
        "billing/src/lib.rs": `pub const RATE: u32 = 5;

pub fn cost(seconds: u32) -> u32 {
    units::minutes(seconds) * RATE
}
`,
        "billing/tests/cost.rs": "#[test]\nfn a_call() {\n    assert_eq!(billing::cost(61), 10);\n}\n",
      },
      runs: "cargo test --workspace --target-dir scratch-target",
    },
  },
  alsoChanged: ["Cargo.lock"],
};
