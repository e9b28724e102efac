import { type Contract, contractId, generationOf, readContract } from "@dwp/contract";
import { lintContract } from "@dwp/contract/internal";
import { explained, readJsonFile } from "@dwp/io";
import { auditJournal, readJournalFile } from "@dwp/journal";
import { revisionsBeside } from "@dwp/ledger/queries";
import { isJsonObject, orThrow, Refusal } from "@dwp/wire";
import { type CommandGroup, defineCommand, type Outcome } from "../shell/command.ts";

const validateContract = defineCommand({
  summary: "Check a contract against every rule of the standard",
  args: { "<file>": "the contract" },
  options: {
    parent: { value: "FILE", repeatable: true, help: "the revision before it" },
    recorded: { help: "it is already approved: what only a draft is refused for is a warning" },
  },
  async run({ parent, recorded }, _session, [file = ""]) {
    const parents = parent.map(contractIn);
    const { contract, errors, warnings } = lintContract(readJsonFile(file), { parents, recorded });
    if (!contract) return verdict({ errors, warnings }, "");
    const { plan, revision } = contract;
    const [generation, id] = [generationOf(contract), contractId(contract)];
    const [criteria, tasks] = [contract.acceptance.criteria.length, contract.tasks.length];
    return verdict(
      { errors, warnings, generation, plan, revision, criteria, tasks, contract_id: id },
      `${generation} contract valid (plan ${plan}, revision ${revision}, ${criteria} criteria, ${tasks} tasks, contract_id ${id})`,
    );
  },
});

const validateJournal = defineCommand({
  summary: "Check a journal's events and their order",
  args: { "<file>": "the journal" },
  options: {
    contract: {
      value: "FILE",
      repeatable: true,
      help: "also check events against the revision that they cite; one in a plan folder brings the others",
    },
  },
  async run(options, _session, [file = ""]) {
    const contracts = options.contract.flatMap((path) => [...revisionsBeside(path), contractIn(path)]);
    const { counts, findings } = explained("read", file, () =>
      auditJournal(readJournalFile(file), contracts),
    );
    const worded = ({ line, message }: (typeof findings)[number]): string =>
      `journal line ${line}: ${message}`;
    const unreadable = findings.find(({ kind }) => kind === "not_json" || kind === "not_utf8");
    if (unreadable) {
      throw new Refusal({
        code: "journal_damaged",
        message: `${worded(unreadable)} (${file}).`,
        next: "Restore the line. In a plan's journal, `dwp ledger repair` moves it aside.",
      });
    }
    const errors = findings.filter(({ kind }) => kind !== "unjudged").map(worded);
    const warnings = findings.filter(({ kind }) => kind === "unjudged").map(worded);
    const events = Object.values(counts).reduce((sum, count) => sum + count, 0);
    const tally = Object.entries(counts).map(([type, count]) => `${type} x${count}`);
    return verdict(
      { errors, warnings, events, types: counts },
      `${events} journal events valid (${tally.sort().join(", ")})`,
    );
  },
});

const computeId = defineCommand({
  summary: "Print a contract's id, without checking the contract",
  args: { "<file>": "the contract" },
  async run(_options, _session, [file = ""]) {
    const { value } = readJsonFile(file);
    if (isJsonObject(value)) return { text: contractId(value), json: { contract_id: contractId(value) } };
    throw new Refusal({
      code: "invalid_contract",
      message: `${file} is not a JSON object, so it has no contract id.`,
      next: "Pass a contract's file.",
    });
  },
});

export const command: CommandGroup = {
  summary: "Validate contracts and journals, and compute contract ids",
  verbs: {
    "validate-contract": validateContract,
    "validate-journal": validateJournal,
    "compute-id": computeId,
  },
};

/** The standard's result lines: `WARN`, then `FAIL` or `OK:`, all on stdout. */
function verdict<T extends { errors: string[]; warnings: string[] }>(facts: T, success: string): Outcome {
  const valid = facts.errors.length === 0;
  const ending = valid ? [`OK: ${success}`] : facts.errors.map((error) => `FAIL ${error}`);
  return {
    text: [...facts.warnings.map((warning) => `WARN ${warning}`), ...ending].join("\n"),
    json: { valid, ...facts },
    exitCode: valid ? 0 : 1,
  };
}

function contractIn(file: string): Contract {
  return orThrow(readContract(readJsonFile(file)));
}
