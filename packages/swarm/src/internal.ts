// For dwp's own packages. Any release may change it.

export { type Forecast, forecastRun } from "./lead/forecast.ts";
export type { RunView } from "./options.ts";
