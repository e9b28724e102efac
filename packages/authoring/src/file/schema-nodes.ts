import type { FieldPath } from "@dwp/wire";

/** As much of a JSON Schema as the reader consults. */
export interface SchemaNode {
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly properties?: Readonly<Record<string, SchemaNode>>;
  readonly additionalProperties?: SchemaNode | boolean;
  readonly items?: SchemaNode;
  readonly anyOf?: readonly SchemaNode[];
}

/** Each form that the value at `path` may take. */
export function nodesAt(node: SchemaNode, path: FieldPath): SchemaNode[] {
  if (node.anyOf) return node.anyOf.flatMap((form) => nodesAt(form, path));
  const [step, ...rest] = path;
  if (step === undefined) return [node];
  const child =
    typeof step === "number" ? node.items : (node.properties?.[step] ?? node.additionalProperties);
  return typeof child === "object" ? nodesAt(child, rest) : [];
}
