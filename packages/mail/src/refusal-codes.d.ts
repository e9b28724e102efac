import "@dwp/wire/internal/refusal-codes";

declare module "@dwp/wire/internal/refusal-codes" {
  interface RefusalCodes {
    mail:
      | "answer_needed"
      | "answer_widens_nothing"
      | "bad_recipient"
      | "empty_text"
      | "no_class"
      | "no_such_ask"
      | "not_in_vocabulary"
      | "nothing_to_answer"
      | "nothing_to_redo"
      | "path_not_allowable"
      | "secret_found"
      | "task_done"
      | "task_has_no_agent"
      | "too_many_asks"
      | "which_escalation";
  }
}
