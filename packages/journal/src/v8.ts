import { eventSchema as eventOf } from "./events/schema.ts";

export const eventSchema = eventOf("v8");
