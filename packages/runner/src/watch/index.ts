// What a lead leaves for those who watch it. Apart from the rest, since `dwp status` loads it.

export { type Live, type LiveStep, readLive, writeLive } from "./live.ts";
export { findingIn, reviewMark, sentBack } from "./statements.ts";
