// For dwp's own packages. Any release may change it.

export { changeLead, type LeadChanged, type LeadVerb } from "./change.ts";
export { acquireLead, type Leadership } from "./leadership.ts";
export { openStore, type StoreChoice } from "./open.ts";
export { closePane, hasStopped, isPane, notifyPane, usesHerdr } from "./panes.ts";
export { openRelay, type Relay, stubQueueOf } from "./relay.ts";
export { isSamePane } from "./rules/caller.ts";
export { leadChangeFormat } from "./rules/record.ts";
export { standBy } from "./standby.ts";
export { isMessage, type Message, type Presence, type Store } from "./store.ts";
export { detachedLog, hasLiveDeputy, noteDeputy } from "./stores/deputy.ts";
export { noteEpoch } from "./stores/epochs.ts";
export { messagesDir } from "./stores/folder.ts";
export { pastSilentMembers } from "./stores/silence.ts";
