import { type Evidence, quoting, stating } from "../case/evidence.ts";
import { counted } from "../text.ts";
import type { Answer, Reply } from "./connector.ts";
import { doubtWording } from "./wording.ts";

// What a carrier said, as evidence. Its coded fields are put into our words; its own stay quoted.

export function replyEvidence(reply: Reply<unknown>, provider: string): Evidence[] {
  const says = (statement: string) => stating("carrier_data", provider, statement);
  switch (reply.kind) {
    case "done":
      return [says("The carrier's reply confirms the request.")];
    case "acknowledged":
      return [says("The carrier's reply says that the request is pending.")];
    case "declined":
      return [
        says("The carrier's reply declines the request."),
        ...(reply.reason ? [quoting(provider, reply.reason)] : []),
      ];
    case "unknown":
      return [stating("system", provider, doubtWording[reply.cause])];
    case "not_sent":
      return [stating("system", provider, "No connection was made, so nothing went out.")];
  }
}

export function answerEvidence(answer: Answer<{ status: string }>, provider: string): Evidence {
  if (answer.kind === "no_answer") {
    return stating("system", provider, `A look-up got no answer. ${doubtWording[answer.cause]}`);
  }
  const statuses = answer.records.map(({ status }) => status);
  const found = `${counted(statuses.length, "record")} (${statuses.join(", ")})`;
  const statement = `A look-up found ${statuses.length > 0 ? found : "nothing"}.`;
  return stating("carrier_data", provider, statement);
}
