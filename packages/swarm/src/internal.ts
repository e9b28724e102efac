// For dwp's own packages. Any release may change it.

export { ordersIn } from "./detached/orders.ts";
export { detachRun } from "./lead/detach.ts";
export { type Forecast, forecastRun } from "./lead/forecast.ts";
export type { RunView } from "./options.ts";
