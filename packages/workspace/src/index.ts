export { type Captured, capture, type Withheld } from "./capture/capture.ts";
export type { CaptureTerms } from "./capture/terms.ts";
export { type CheckoutRequest, checkOut } from "./check-out.ts";
export { openRepository, type Repository } from "./git/repository.ts";
export { findSupplies, type Recipe, type Supplies } from "./prepare/supplies.ts";
export { discard, type Saved } from "./save.ts";
export { lend, type Shelf, shelfOf, type Workspace, workspaceOn } from "./workspace.ts";
