import { float, type Numeric } from "@dwp/wire";
import { rounded } from "./amounts.ts";
import type { ResourceState, Sample } from "./fold.ts";
import { elapsedSeconds, readingOf } from "./standing.ts";
import { type Metered, readUnit } from "./units.ts";

export type Quantity =
  | { readonly value: Numeric; readonly source: string; readonly seq?: number }
  | { readonly value: null; readonly status: "missing"; readonly reason: string };

export interface RecordedQuantities {
  readonly provider_tokens: Quantity;
  readonly cost_usd: Quantity;
  readonly wall_clock_hours: Quantity;
}

/** What the journal can prove of a plan's consumption. No quantity is derived from another. */
export function recordedQuantities(state: ResourceState): RecordedQuantities {
  const hours = float(rounded(elapsedSeconds(state) / 3600, 3));
  return {
    provider_tokens: metered(state, "tokens"),
    cost_usd: metered(state, "usd"),
    wall_clock_hours:
      state.events < 2
        ? missing("the journal has fewer than two events, so it spans no time")
        : { value: hours, source: "recorded event ts span" },
  };
}

function metered({ observed, claimed }: ResourceState, measure: Metered): Quantity {
  const sample = newest(observed, measure);
  if (sample) return { value: readingOf(sample), source: sample.source, seq: sample.seq };
  const claim = newest(claimed, measure);
  const name = measure === "usd" ? "USD" : measure;
  return missing(
    claim
      ? `the only samples in ${name} are not observed by a host meter (the newest is seq ${claim.seq})`
      : `no host meter has recorded a sample in ${name}`,
  );
}

function newest(samples: ReadonlyMap<string, Sample>, measure: Metered): Sample | undefined {
  const matching = [...samples.values()].filter(({ unit }) => readUnit(unit)?.measure === measure);
  return matching.sort((a, b) => b.seq - a.seq)[0];
}

function missing(reason: string): Quantity {
  return { value: null, status: "missing", reason };
}
