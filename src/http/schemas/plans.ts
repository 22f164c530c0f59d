import { z } from "zod";
import { planActions } from "../../desk/plans/view-plan.ts";
import { incidentShipmentsMax } from "../../domain/incident/shared-quote.ts";
import { planStatuses } from "../../domain/plan/plan.ts";
import { bookAction } from "./actions.ts";
import { booking } from "./bookings.ts";
import { instant, money, name, obstacle, omissible, person } from "./common.ts";
import { decision } from "./proposals.ts";
import { units } from "./shipment-update.ts";

const pin = z.object({
  caseId: name,
  optionId: name,
  units: omissible(units).describe(
    "For a part of an option with a rate. By default, all it covers.",
  ),
});

export const planRequest = z.object({
  caseIds: z.array(name).min(1).max(incidentShipmentsMax).describe("A repeated one counts once."),
  budget: money,
  pinned: omissible(z.array(pin).max(incidentShipmentsMax)),
  excluded: omissible(z.array(name).max(incidentShipmentsMax)).describe("These wait."),
});

const choice = z
  .object({
    caseId: z.string(),
    reference: z.string(),
    customers: z.array(z.string()),
    unitsAtRisk: z.int(),
    optionId: z.string().nullable().describe("Null where the plan is to wait."),
    provider: z.string().nullable(),
    eta: z.string().nullable(),
    units: z.int(),
    cost: money.describe("In the policy's currency, as are all of a plan's totals."),
    quotedCost: money.nullable(),
    lossAvoided: money,
    latenessCost: money,
    isUncosted: z
      .boolean()
      .describe("Some of its cost of lateness is not known, and is in no figure."),
    isPinned: z.boolean(),
    isExcluded: z.boolean(),
    why: z.string(),
    pinnable: z.array(z.object({ optionId: z.string(), label: z.string() })),
  })
  .meta({ id: "PlanChoice" });

export const leftOut = z.array(z.object({ caseId: z.string(), reason: z.string() }));

const card = z
  .object({
    id: z.string(),
    action: bookAction,
    findings: z.array(z.object({ code: z.string(), message: z.string() })),
    booking: booking.pick({ id: true, status: true, label: true }).nullable(),
  })
  .meta({ id: "PlanCard" });

const approval = z.object({
  digest: z.string(),
  total: money.describe("As proposed. The approver's limit is set against this."),
  proposed: decision,
  decided: decision.nullable(),
  cards: z.array(card),
  leftOut,
  readyCount: z.int().describe("The cards that an approval now would book."),
  readyTotal: money,
  approverObstacle: obstacle.nullable().describe("Why the caller cannot approve it."),
  approvers: z
    .array(person)
    .nullable()
    .describe(
      "Who may approve it, while it is ready. Those who are away are named only if all are.",
    ),
});

const status = z.enum(planStatuses);

export const planSummary = z.object({
  id: z.string(),
  status,
  madeBy: person,
  madeAt: instant,
  spend: money,
});

export const plan = planSummary
  .extend({
    incident: z.string().nullable(),
    budget: money,
    monthlyLeft: money
      .nullable()
      .describe("What is left of the monthly budget, where that is less."),
    optimal: z.boolean(),
    gap: money.describe("How much lower the best plan's spend plus lateness may be."),
    restOfJourney: money.describe("Legs that its quotes leave out: weighed, but not ordered."),
    lossAvoided: money,
    latenessCost: money.describe("What being late still costs, as far as that is known."),
    choices: z.array(choice),
    curve: z.array(
      z.object({ budget: money, spend: money, lossAvoided: money, optimal: z.boolean() }),
    ),
    nextStep: z.string().describe("What more money would buy."),
    pinned: z.array(
      z.object({ caseId: z.string(), optionId: z.string(), units: z.int().optional() }),
    ),
    excluded: z.array(z.string()),
    authority: z.object({
      needsManager: z.boolean(),
      needsSecondPerson: z.boolean(),
      cap: money,
      aboveCap: obstacle.nullable(),
    }),
    approval: approval.nullable().describe("Null until it is proposed."),
    allowed: z.array(z.enum(planActions)),
  })
  .meta({ id: "Plan" });
