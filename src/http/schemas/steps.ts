import { z } from "zod";
import { type HoldNeed, holdNeeds } from "../../domain/case/hold.ts";
import { letterPurposes, parties } from "../../domain/mail/parties.ts";
import { stakeKinds } from "../../domain/steps/stake.ts";
import { stepKinds } from "../../domain/steps/step.ts";
import { instant, money, name, omissible, prose } from "./common.ts";
import { exceptionKind } from "./shipments.ts";

export const party = z.enum(parties).meta({ id: "CaseParty" });
export const topic = z.object({ purpose: z.enum(letterPurposes), party });
const holdNeed = z.enum(Object.keys(holdNeeds) as HoldNeed[]).meta({ id: "HoldNeed" });

const stake = z
  .object({
    kind: z.enum(stakeKinds),
    what: z.string().describe("It reads on into the time, as in `Free time ends`."),
    from: instant,
    perDay: money.nullable(),
  })
  .meta({ id: "Stake" });

export const nextStep = z
  .object({
    key: z.string().describe("Names this step when its due time is changed."),
    kind: z.enum(stepKinds),
    title: z.string(),
    detail: z.string().optional(),
    dueAt: instant.describe("For a wait, when to chase."),
    dueReason: z.string().optional().describe("What set `dueAt`, such as `Quote expires then`."),
    isWaiting: z.boolean().optional(),
    stake: stake.nullable().describe("What is lost soonest if nobody acts."),
    stakes: z.array(stake).describe("All that is at stake on the case, its claims included."),
    subjectId: z.string().optional().describe("Its booking, card, option, reply or message."),
    claimId: z.string().optional(),
    letter: topic
      .extend({
        customer: z.string().optional(),
        bookingId: z.string().optional(),
        claimId: z.string().optional(),
        disputeId: z.string().optional(),
      })
      .optional()
      .describe("The letter that it calls for."),
    news: z
      .object({
        clears: z.object({ kind: exceptionKind, bookingId: z.string().nullable() }).nullable(),
      })
      .optional()
      .describe("The report that ends it: that this exception is over, or else a new ETA."),
  })
  .meta({ id: "NextStep" });

export const hold = z
  .object({
    missing: z.array(holdNeed),
    other: z.string().nullable(),
    party,
    source: z.enum(["person", "report"]).nullable().describe("Who said what is missing."),
  })
  .meta({ id: "Hold" });

export const holdChoice = z.object({ need: holdNeed, name: z.string(), party });

export const holdDetails = z.object({
  missing: z.array(holdNeed).max(20),
  other: omissible(name).describe("Anything that is not on the list."),
  party: party.describe("Who is asked."),
});

export const newDue = z.object({ key: name, dueAt: z.iso.datetime({ offset: true }) });

export const call = topic.extend({ note: omissible(prose) });
