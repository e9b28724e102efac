// For `dwp show` and `dwp run`, apart from what `dwp status` loads. Any release may change it.

export { CHANGE_TITLES, type Episode, LOOK_TITLES } from "../model/story.ts";
export { resultOf, spaced } from "../model/wording.ts";
export { Notifier } from "../notify/notifier.ts";
export { followTask, type TaskNews } from "./follow.ts";
export { type TaskStory, taskPatch, taskStory } from "./story.ts";
