import type { Answer, Ruling, ToolResult } from "../../domain/agent/run.ts";
import { forbidden } from "../../domain/refusal.ts";
import { addToAnswer, answersOf } from "../../store/agent/answers.ts";
import type { Call, Session } from "../session/fold.ts";
import { cardKindOf, needsConfirmation, openCalls } from "../session/pending.ts";
import { runReadingTool } from "../tools/read.ts";
import { admitRecovery, recoveryResult, ruledOut, rulingOnCard } from "../tools/recovery.ts";
import { refusedResult } from "../tools/report.ts";
import type { Link } from "./run-context.ts";
import { sendOnce } from "./send.ts";

const unanswered: Answer = { proposalId: null, ruling: null, result: null };
const harmless: Ruling = { allow: true, by: null, code: "read_only", message: "It only reads." };
const notOffered = ruledOut(forbidden("tool_not_offered", "This desk does not allow that tool."));

/** Takes each open call one step on. Every step is stored before the service hears of it. */
export async function answerCalls(link: Link, session: Session): Promise<void> {
  const calls = openCalls(session);
  if (calls.length === 0) return;
  const answers = await answersOf(link.services.db, link.run.id);

  for (const call of calls) {
    const answer = await withRuling(link, call, answers.get(call.id) ?? unanswered);
    if (!answer.ruling) continue;
    if (needsConfirmation(call)) await confirm(link, call, answer.ruling);
    else await deliverResult(link, call, answer, answer.ruling);
  }
}

function record({ services, run }: Link, call: Call, part: Partial<Answer>): Promise<Answer> {
  return addToAnswer(services.db, { runId: run.id, callId: call.id }, part);
}

/** Its ruling stays null for as long as a person has yet to decide. */
async function withRuling(link: Link, call: Call, answer: Answer): Promise<Answer> {
  if (answer.ruling) return answer;
  const { services, run } = link;

  switch (cardKindOf(call)) {
    case "recovery": {
      const admitted = answer.proposalId ? answer : await admitRecovery(services, run, call);
      if (admitted.ruling || !admitted.proposalId) return admitted;
      const ruling = await rulingOnCard(services, run, call, admitted.proposalId);
      return ruling ? record(link, call, { ruling }) : admitted;
    }
    case "bash":
    case "write":
      return answer;
    case null:
      return call.isCustom
        ? { ...answer, ruling: harmless }
        : record(link, call, { ruling: notOffered });
  }
}

function confirm(link: Link, { id }: Call, { allow, message }: Ruling): Promise<void> {
  const verdict = allow
    ? { result: "allow" as const }
    : { result: "deny" as const, deny_message: message };
  return sendOnce(link, `confirmation ${id}`, {
    type: "user.tool_confirmation",
    tool_use_id: id,
    ...verdict,
  });
}

async function deliverResult(link: Link, call: Call, answer: Answer, ruling: Ruling) {
  const fresh = answer.result ? null : await resultOf(link, call, answer, ruling);
  const { result } = fresh ? await record(link, call, { result: fresh }) : answer;
  if (!result) return;

  await sendOnce(link, `result ${call.id}`, {
    type: "user.custom_tool_result",
    custom_tool_use_id: call.id,
    content: [{ type: "text", text: result.text }],
    is_error: result.isError,
  });
}

async function resultOf(
  { services, run }: Link,
  call: Call,
  { proposalId }: Answer,
  ruling: Ruling,
): Promise<ToolResult | null> {
  if (!ruling.allow) return refusedResult(ruling);
  return proposalId
    ? recoveryResult(services, run, proposalId)
    : runReadingTool(services, run, call);
}
