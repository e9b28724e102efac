import { countOf, type Problem } from "@dwp/wire";
import type { ErrorObject, ValidateFunction } from "ajv";
import { defineCommand } from "../../shell/command.ts";
import type { SchemaEntry } from "./catalog.ts";
import { schemaFor } from "./select.ts";
import { valuesIn } from "./values.ts";

const MOST_ERRORS = 100;

export const validate = defineCommand({
  summary: "Check a JSON or NDJSON file against its JSON Schema",
  args: { "<file>": "the file; its `schema` field picks the schema" },
  options: { schema: { value: "NAME", help: "the schema to use instead, such as pool or plan-contract/v6" } },
  async run(options, _session, [file = ""]) {
    const validators = new Map<SchemaEntry, ValidateFunction>();
    const errors: string[] = [];
    let values = 0;
    for await (const { value, describe } of valuesIn(file)) {
      const entry = schemaFor(value, options.schema, file);
      const check = validators.get(entry) ?? (await compile(entry));
      validators.set(entry, check);
      values += 1;
      if (!check(value)) errors.push(...describe(problemsOf(check.errors ?? [])));
      if (errors.length >= MOST_ERRORS) break;
    }

    const schemas = [...validators.keys()].map(({ label }) => label);
    const valid = errors.length === 0;
    const success = `OK: ${file} is valid (${[countOf(values, "value"), ...schemas].join(", ")})`;
    const shown = errors.slice(0, MOST_ERRORS);
    return {
      text: valid ? success : shown.map((error) => `FAIL ${error}`).join("\n"),
      json: { valid, schemas, values, errors: shown },
      exitCode: valid ? 0 : 1,
    };
  },
});

async function compile(entry: SchemaEntry): Promise<ValidateFunction> {
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  const { fullFormats } = await import("ajv-formats/dist/formats.js");
  const ajv = new Ajv2020({ strict: false, allErrors: true, discriminator: true, formats: fullFormats });
  return ajv.compile(discriminated(await entry.jsonSchema()));
}

/** An event that fails would otherwise be told why it is none of the fifteen types. */
function discriminated(schema: object): object {
  if (!("anyOf" in schema && "$id" in schema && String(schema.$id).includes("journal-event"))) return schema;
  const { anyOf, ...rest } = schema;
  return { ...rest, type: "object", discriminator: { propertyName: "type" }, oneOf: anyOf };
}

function problemsOf(errors: readonly ErrorObject[]): Problem[] {
  return errors.map(({ instancePath, params, message = "is invalid" }) => {
    const steps = instancePath.split("/").slice(1);
    const path = steps.map((step) =>
      /^\d+$/.test(step) ? Number(step) : step.replaceAll("~1", "/").replaceAll("~0", "~"),
    );
    if (params.additionalProperty)
      return { path: [...path, params.additionalProperty], message: "unknown field" };
    const allowed = params.allowedValues ?? params.allowedValue;
    if (params.tag) return { path: [params.tag], message: "is not a known type" };
    return { path, message: allowed === undefined ? message : `${message}: ${[allowed].flat().join(", ")}` };
  });
}
