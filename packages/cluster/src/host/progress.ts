/** Tells the person of something that happened. It may hold words of agents. */
export type Say = (kind: "lead" | "notice" | "launch" | "turn", text: string, task?: string) => void;
