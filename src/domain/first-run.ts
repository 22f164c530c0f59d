// The checklist of a new workspace. A step is done when what it asks for is there, however it came.

import { noLatenessCosts } from "./decision/lateness-costs.ts";
import type { Policy } from "./decision/policy.ts";
import { isLocalUrl } from "./local-url.ts";
import { formatMoney } from "./money.ts";
import { type Actor, may, type Role } from "./roles.ts";
import { isSecondPerson } from "./second-person.ts";
import { counted } from "./text.ts";

export const setupStepIds = [
  "company",
  "sheet",
  "lateness",
  "approvers",
  "mail",
  "forwarders",
  "address",
] as const;
export type SetupStepId = (typeof setupStepIds)[number];

export interface WorkspaceSoFar {
  companyName?: string;
  timeZone: string;
  policy: Policy;
  hasShipments: boolean;
  /** Whether the sheet has a cost of lateness on its lines, so that none need be given. */
  linesStateLateness: boolean;
  /** Whether its lines give the goods' value, without which a percentage comes to nothing. */
  linesStateValue: boolean;
  /** Those who have signed in, and are not disabled. */
  people: Actor[];
  /** Those who are invited and have not joined. */
  invited: { email: string; role: Role }[];
  hasCompanySignIn: boolean;
  mailbox: { address: string; isFailing: boolean } | null;
  forwarders: number;
  /** Where the links in messages lead. */
  publicUrl: string;
}

export interface SetupStep {
  id: SetupStepId;
  title: string;
  detail: string;
  status: "done" | "skipped" | "to_do";
}

type Standing = { isDone: boolean; detail: string };
const done = (detail: string): Standing => ({ isDone: true, detail });
const toDo = (detail: string): Standing => ({ isDone: false, detail });

const steps: Record<SetupStepId, { title: string; standing(soFar: WorkspaceSoFar): Standing }> = {
  company: {
    title: "Your company",
    standing: ({ companyName, timeZone, policy }) =>
      companyName
        ? done(
            `${companyName} works in ${policy.currency}, by the clock of ${timeZone.replaceAll("_", " ")}.`,
          )
        : toDo(
            "Its name, time zone and currency. The currency cannot change once something is booked.",
          ),
  },
  sheet: {
    title: "Your first sheet",
    standing: ({ hasShipments }) =>
      hasShipments
        ? done("Your shipments are in. Each one that will be late has a case in the queue.")
        : toDo(
            "The spreadsheet that you already keep, with a reference, a quantity, a promised date and an ETA on each row.",
          ),
  },
  lateness: { title: "What lateness costs", standing: latenessStanding },
  approvers: { title: "Who approves", standing: approversStanding },
  mail: { title: "Mail", standing: mailStanding },
  forwarders: {
    title: "Forwarders",
    standing: ({ forwarders }) =>
      forwarders > 0
        ? done(`You can ask ${counted(forwarders, "forwarder")} for quotes from any case.`)
        : toDo("Whom you ask for a faster route. A name and an e-mail address are enough."),
  },
  address: {
    title: "Your colleagues' computers",
    standing: ({ publicUrl }) =>
      isLocalUrl(publicUrl)
        ? toDo(
            `Links in e-mails lead to ${publicUrl}, which opens only on the computer that runs the desk. ` +
              "Skip this if everybody works there. If not, it takes a hand from whoever looks after your computers.",
          )
        : done(`Links in e-mails lead to ${publicUrl}.`),
  },
};

export function setupSteps(soFar: WorkspaceSoFar, skipped: string[]): SetupStep[] {
  return setupStepIds.map((id) => {
    const { isDone, detail } = steps[id].standing(soFar);
    const unfinished = skipped.includes(id) ? "skipped" : "to_do";
    return { id, title: steps[id].title, detail, status: isDone ? "done" : unfinished };
  });
}

function latenessStanding(soFar: WorkspaceSoFar): Standing {
  const { policy, hasShipments, linesStateLateness, linesStateValue } = soFar;
  const { default: usual, customers } = policy.latenessCosts ?? noLatenessCosts;
  const weighed = "Each quote is weighed against what waiting would cost";
  if (linesStateLateness) return done(`${weighed}, as your sheet gives it.`);
  if (usual && "percent" in usual && usual.percent > 0 && hasShipments && !linesStateValue) {
    return toDo(
      "Yours is a percentage of the goods' value, and your shipments give no value. Add that column to your sheet, or give an amount.",
    );
  }
  if (usual) return done(`${weighed}.`);
  if (customers.length > 0) {
    return done(
      `It is known for ${counted(customers.length, "customer")}. Give a default too, or the others' quotes cannot be weighed.`,
    );
  }
  return toDo(
    "A rough figure will do, by the unit or by the day. Without one, a case cannot tell you whether a quote is worth its price.",
  );
}

function approversStanding({
  policy,
  people,
  invited,
  hasCompanySignIn,
}: WorkspaceSoFar): Standing {
  const money = (minor: number) => formatMoney({ minor, currency: policy.currency });
  const limit = money(policy.operatorLimitMinor);
  if (!policy.twoPersonRule || policy.operatorLimitMinor === policy.absoluteCapMinor) {
    return done(`One manager or admin can approve up to ${money(policy.absoluteCapMinor)} alone.`);
  }

  const proposers = people.filter(({ role }) => may(role, "decide"));
  const managers = people.filter(({ role }) => may(role, "manage"));
  const approvers = managers.filter((manager) =>
    proposers.some((proposer) => isSecondPerson(proposer, manager)),
  );
  const rule = `Above ${limit}, one person proposes and`;
  if (approvers.length > 0) {
    const names = approvers.map(({ name }) => name);
    const stuck = proposers
      .filter((proposer) => !managers.some((manager) => isSecondPerson(proposer, manager)))
      .map(({ name }) => name);
    const caveat =
      stuck.length > 0
        ? ` Nobody could approve such a card from ${listed(stuck, "disjunction")}, so let a colleague propose it.`
        : "";
    return done(`${rule} another approves: ${listed(names, "disjunction")}.${caveat}`);
  }

  const need = `${rule} a manager approves.`;
  const awaited = invited.filter(({ role }) => may(role, "decide")).map(({ email }) => email);
  if (awaited.length > 0) {
    return toDo(`${need} Waiting for ${listed(awaited, "conjunction")} to join.`);
  }
  if (proposers.length > 1) {
    return toDo(
      `${need} An admin could sign in as anybody whose password link they saw, so you ` +
        "have no such pair yet. Invite one more colleague, or have whoever runs the server confirm their access.",
    );
  }
  return toDo(
    hasCompanySignIn
      ? `${need} Invite a manager, and have them join with their company account.`
      : `${need} Invite two colleagues or, to be one of the two yourself, set up company sign-in and invite one.`,
  );
}

const namesMax = 3;

function listed(names: string[], type: Intl.ListFormatType): string {
  const rest = names.length > namesMax ? [counted(names.length - namesMax, "other")] : [];
  return new Intl.ListFormat("en-GB", { type }).format([...names.slice(0, namesMax), ...rest]);
}

function mailStanding({ mailbox }: WorkspaceSoFar): Standing {
  if (!mailbox) {
    return toDo(
      "The desk's mailbox asks forwarders for quotes, sends invitations, and tells approvers when they are needed.",
    );
  }
  return mailbox.isFailing
    ? toDo(`${mailbox.address} is set up, but is not working. Open it to see why.`)
    : done(`Mail goes out from ${mailbox.address}.`);
}
