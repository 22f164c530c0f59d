import type { Schemas } from "../api/client.ts";
import { counted } from "../ui/format.ts";

const namesMax = 3;

/** The obstacles that are about who the reader is, so that somebody else could approve. */
const personal = ["role_not_allowed", "above_approver_limit", "second_person_required"];

/** Why the reader cannot approve a card or a plan, and then who can or what to do. */
export function withApprovers(
  { code, message }: { code: string; message: string },
  approvers: Schemas["Person"][] | null,
  allowed: string[],
): string {
  if (!approvers || !personal.includes(code)) return message;
  return `${message} ${whoCanApprove(approvers, allowed.includes("take_over"))}`;
}

function whoCanApprove(approvers: Schemas["Person"][], mayTakeOver: boolean): string {
  if (mayTakeOver) return "Nobody can approve it as it stands. A manager can, if you propose it.";
  if (approvers.length === 0) {
    return (
      "Nobody can approve it as it stands. Have a colleague open this page and propose it " +
      "themselves. If nobody is offered that, the desk needs one more operator or manager."
    );
  }
  const names = approvers.slice(0, namesMax).map(({ name }) => name);
  const others = approvers.length - names.length;
  const all = others > 0 ? [...names, counted(others, "other")] : names;
  return `${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(all)} can approve it.`;
}
