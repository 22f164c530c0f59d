import type { Session, StopReason } from "./fold.ts";

type SessionError = NonNullable<Session["error"]>;

const stopWording: Record<StopReason, string> = {
  end_turn: "The agent has finished, and is listening.",
  requires_action: "The agent is waiting for an answer.",
  retries_exhausted:
    "Anthropic gave up on this turn after repeated errors. Send a message to try again.",
  budget_reached: "This run has spent its budget, and has stopped. Start another to go on.",
  refusal: "The model declined to go on. The case can still be worked without it.",
};

const neverGiven = "The session reached for a resource that it was never given.";
const unreadableMedia = "The session could not read an image or a document.";

const errorWording: Record<SessionError["type"], string> = {
  unknown_error: "Anthropic met an error.",
  billing_error: "Anthropic could not bill the account. Check its credit and its spend limits.",
  model_overloaded_error: "The model is overloaded.",
  model_rate_limited_error: "The account has reached its rate limit for this model.",
  model_request_failed_error: "A request to the model did not go through.",
  tool_use_limit_reached_error: "The agent used as many tools as one turn allows.",
  compaction_limit_reached_error: "The conversation has grown too long to go on with.",
  file_not_found_error: "A file that the session needed is gone.",
  media_download_failed_error: unreadableMedia,
  media_processing_failed_error: unreadableMedia,
  media_rejected_error: unreadableMedia,
  image_dimensions_too_large_error: unreadableMedia,
  mcp_connection_failed_error: neverGiven,
  mcp_authentication_failed_error: neverGiven,
  credential_host_unreachable_error: neverGiven,
  repository_authentication_error: neverGiven,
  repository_forbidden_error: neverGiven,
  repository_not_found_error: neverGiven,
  repository_checkout_error: neverGiven,
  repository_clone_error: neverGiven,
};

const outlookWording: Record<SessionError["retry_status"]["type"], string> = {
  retrying: "Anthropic is trying again.",
  exhausted: "That turn is lost.",
  terminal: "The session is over.",
};

const roundWording: Record<string, string> = {
  needs_revision: "The grader asked for a revision.",
  satisfied: "The grader is satisfied.",
  max_iterations_reached: "The grader was still not satisfied after the last revision allowed.",
  failed: "The grader could not apply its rubric.",
  interrupted: "Grading was interrupted.",
};

// The service may come to send kinds that the SDK's types do not list, so each has a fallback.

export function describeStop(reason: StopReason, explanation?: string | null): string {
  const unknown = "The agent stopped, for a reason that this release does not know.";
  return withReason(stopWording[reason] ?? unknown, explanation);
}

export function describeError({ type, message, retry_status }: SessionError): string {
  const cause = errorWording[type] ?? errorWording.unknown_error;
  return withReason(`${cause} ${outlookWording[retry_status.type] ?? ""}`.trim(), message);
}

const reasonLengthMax = 300;

/** Our words say what kind of trouble it is, and only the service's own say which. */
export function withReason(ours: string, theirs: string | null | undefined): string {
  const reason = theirs?.trim().slice(0, reasonLengthMax);
  return reason ? `${ours} Anthropic says: ${JSON.stringify(reason)}.` : ours;
}

export function describeRound(result: string | null): string {
  if (result === null) return "The grader is checking the write-up against our records.";
  return roundWording[result] ?? "The grader gave a result that this release does not know.";
}
