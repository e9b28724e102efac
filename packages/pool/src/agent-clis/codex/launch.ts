import { flagFor, type Launch, type Start } from "../../descriptor/launch.ts";

/** What dwp tells an agent, and none of it secret. */
const OURS = /^DWP_(PLAN|TASK|DEPTH|PANE|ROLE|ACCOUNT|PACKET|DIR|SLOT|PORT)$|^XDG_STATE_HOME$/;

export const launch: Launch = {
  program: "codex",
  protocol: "prompt",
  capFlag: null,
  // Codex has no list of commands: its sandbox confines whatever it runs.
  start({ cwd, env, readOnly, network, extraDirs = [], model, conversation }): Start {
    const settings = [
      // A login shell may reset PATH, and `dwp` is then binutils' program of that name.
      "allow_login_shell=false",
      // The person's own policy for the environment may let few variables through.
      ...Object.entries(env).flatMap(([name, value]) =>
        OURS.test(name) && value ? `shell_environment_policy.set.${name}=${JSON.stringify(value)}` : [],
      ),
      ...(network && !readOnly ? ["sandbox_workspace_write.network_access=true"] : []),
    ];
    return {
      flags: [
        ...["exec", "--json", "--cd", cwd, "--sandbox", readOnly ? "read-only" : "workspace-write"],
        ...(readOnly ? [] : extraDirs.flatMap((dir) => ["--add-dir", dir])),
        ...settings.flatMap((setting) => ["-c", setting]),
        ...flagFor("--model", model),
      ],
      operands: conversation ? ["resume", conversation, "-"] : [],
    };
  },
};
