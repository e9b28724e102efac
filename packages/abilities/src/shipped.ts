import { type AddonKey, isAddonKey } from "@dwp/config";
import type { Descriptor } from "./descriptor.ts";

type Facts = Omit<Partial<Descriptor>, "schema" | "key"> & Pick<Descriptor, "detect">;

const VIM_SURFACE = "~/.config/nvim/addon/surface.json";

// Code and not JSON files, so that a single-file bundle carries them.
const SHIPPED: Readonly<Record<AddonKey, Facts>> = {
  agentkit: {
    product: { repo: "DailybotHQ/coding-agents-kit", tag: "v1.0.1", interface: 1 },
    detect: { command: "ak doctor --json", interface_from: "json:interface" },
    provides_abilities: ["subagents", "cancel_children", "model_routing"],
    requires_grants: ["agent_delegation"],
    transport: "headless",
  },
  "ai-diff-reviewer": {
    product: { repo: "DailybotHQ/ai-diff-reviewer", tag: "v3.3.16" },
    detect: { paths: [".agents/skills/ai-diff-reviewer/SKILL.md"] },
  },
  dailybot: {
    product: { repo: "DailybotHQ/agent-skill", tag: "v3.23.17" },
    detect: { command: "dailybot --version" },
    provides_abilities: ["telemetry"],
  },
  "dependency-upgrade": { detect: { paths: [".agents/commands/lib-upgrade.md"] } },
  "design-system": { detect: { paths: ["docs/DESIGN.md", "DESIGN.md"] } },
  devcontainer: {
    product: { repo: "DailybotHQ/devcontainer-kit", tag: "v1.0.1", interface: 2 },
    detect: { command: "dck doctor --json", interface_from: "json:interface" },
  },
  direct: {
    // The format demands a way to detect; dwp itself never has to run it.
    detect: { command: "dwp --version" },
    provides_abilities: ["subagents", "cancel_children", "meter_tokens", "meter_spend"],
    requires_grants: ["agent_delegation"],
    transport: "headless",
  },
  herdr: {
    product: { repo: "DailybotHQ/herdr-peers", tag: "v1.1.0", interface: 1 },
    detect: { command: "herdr-peers --version", interface_from: String.raw`regex:\(protocol (\d+)\)` },
    provides_abilities: ["subagents", "cancel_children"],
    requires_grants: ["agent_delegation"],
    transport: "interactive",
  },
  vim: {
    product: { repo: "DailybotHQ/deepworkplan-vim", tag: "v1.0.0", interface: 1 },
    detect: {
      paths: [VIM_SURFACE],
      legacy_paths: ["~/.config/nvim/install.lua", "~/.config/nvim/lua/plugins.lua"],
      interface_from: `file-json:${VIM_SURFACE}#interface`,
    },
  },
};

/** The descriptor that dwp ships for an addon. Nothing for a key that is not in the pack. */
export function descriptorOf(key: AddonKey): Descriptor;
export function descriptorOf(key: string): Descriptor | undefined;
export function descriptorOf(key: string): Descriptor | undefined {
  if (!isAddonKey(key)) return undefined;
  const schema = "https://deepworkplan.com/schema/addon-descriptor/v1.json";
  return { schema, key, provides_abilities: [], requires_grants: [], ...SHIPPED[key] };
}

/** `direct` is part of dwp, so it is there wherever this code runs. */
export const isBuiltIn = (key: string): boolean => key === "direct";

/** Those that dwp speaks too. The published schema has room for only one in a descriptor. */
export function laterInterfacesOf(key: string): number[] {
  return key === "herdr" ? [2] : [];
}
