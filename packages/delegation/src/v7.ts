import { type JournalEvent, schemaOfType } from "@dwp/journal";
import type { ZodMiniType } from "zod/mini";

export const delegationEventSchema: ZodMiniType<JournalEvent<"delegation">> = schemaOfType(
  "v7",
  "delegation",
  "write",
);
