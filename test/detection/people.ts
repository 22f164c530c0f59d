// What the people at the desk do to one shipment. Each act is told to the product and to the oracle.
import assert from "node:assert/strict";
import { recordAnswer, takeOrder } from "../../src/desk/bookings/manual.ts";
import { acceptDelay } from "../../src/desk/cases/accept-delay.ts";
import { addOption } from "../../src/desk/cases/add-option.ts";
import { decide } from "../../src/desk/decisions/decide.ts";
import { propose } from "../../src/desk/decisions/propose.ts";
import { correctShipment } from "../../src/desk/shipments/correct-shipment.ts";
import { endShipments } from "../../src/desk/shipments/end-shipments.ts";
import { reportNews } from "../../src/desk/shipments/report-news.ts";
import type { Case } from "../../src/domain/case/case.ts";
import type { Shipment } from "../../src/domain/case/shipment.ts";
import type { StatedTime } from "../../src/domain/time.ts";
import { hiddenIdOf, type Office } from "./office.ts";
import type { Flight } from "./oracle.ts";
import { dateOf } from "./schedule.ts";
import type { World } from "./world.ts";

/** One person, looking at the shipment's page and at its case, if one needs a decision. */
export interface Visit {
  office: Office;
  world: World;
  at: number;
  page: Shipment;
  open: Case | undefined;
}

const reason = "The customer rang.";

function stated(day: number): StatedTime {
  return { raw: dateOf(day), iso: dateOf(day), precision: "day", zone: null };
}

export async function act(visit: Visit): Promise<void> {
  const { world, page, open, at } = visit;
  const { dice } = world;
  if (page.cancelledAt || page.deliveredAt) {
    if (dice.chance(0.2)) await reinstate(visit);
    return;
  }
  // A decision on evidence that is in doubt would leave the oracle not knowing what was decided.
  if (open && dice.chance(0.22) && world.shipment.oracle.isClear(at)) {
    await (world.bookedAt === null && dice.chance(0.4) ? book : accept)(visit, open);
  } else if (dice.chance(0.25)) {
    await dice.pick([reportEta, reportEta, reportHold, correctLine, correctLine, end])(visit);
  }
}

async function reportEta({ office, world, at, page }: Visit): Promise<void> {
  const eta = world.lookUpEta(Math.floor(at));
  world.happens("a person gives an ETA", dateOf(eta));
  await reportNews(office.services, office.person, page.reference, { eta: stated(eta) });
  world.shipment.oracle.eta.tell({ by: "person", at }, eta);
}

async function reportHold({ office, world, at, page }: Visit): Promise<void> {
  const { oracle } = world.shipment;
  const isOver = oracle.heldByHandSince !== null;
  world.happens(isOver ? "a person clears a hold" : "a person reports a hold");
  await reportNews(
    office.services,
    office.person,
    page.reference,
    isOver ? { cleared: "hold" } : { exception: "hold" },
  );
  oracle.heldByHandSince = isOver ? null : at;
}

async function correctLine({ office, world, at, page }: Visit): Promise<void> {
  const { dice } = world;
  const line = dice.pick(page.lines);
  const id = hiddenIdOf(line);
  const notes = world.shipment.oracle.line(id);
  const telling = { by: "person", at };
  const today = Math.floor(at);
  const correct = (change: object) =>
    correctShipment(office.services, office.person, page.reference, {
      reason,
      lines: [{ id: line.id, ...change }],
    });

  if (line.deliveredAt ?? line.partDelivered) {
    world.happens("a person takes a line's delivery back", `line ${id}`);
    await correct({ unitsDelivered: 0 });
    notes.arrival.tell(telling, null);
  } else if (dice.chance(0.25)) {
    world.happens("a person enters a part delivery", `30 of line ${id}`);
    await correct({ unitsDelivered: 30 });
    notes.arrival.tell(telling, { units: 30, on: today });
    world.settled.add(id);
  } else if (world.naming === "numbers" && dice.chance(0.3)) {
    const units = line.units + 10;
    world.happens("a person corrects a quantity", `line ${id} has ${units}`);
    await correct({ units });
    notes.units.tell(telling, units);
  } else {
    const promise = world.promiseFor(id, dice.between(5, 30));
    if (dateOf(promise) === line.promisedBy.iso) return;
    world.happens("a person corrects a promise", `line ${id} by ${dateOf(promise)}`);
    await correct({ promisedBy: stated(promise) });
    notes.promise.tell(telling, promise);
  }
}

async function end({ office, world, at, page }: Visit): Promise<void> {
  const { oracle } = world.shipment;
  const outcome = world.dice.pick(["delivered", "cancelled"] as const);
  const today = Math.floor(at);
  world.happens(`a person marks it ${outcome}`);
  await endShipments(office.services, office.person, [page.reference], {
    outcome,
    deliveredAt: stated(today),
  });

  world.isCancelled = outcome === "cancelled";
  if (world.isCancelled) return oracle.cancelled.tell({ by: "person", at }, true);
  for (const line of page.lines.filter(({ deliveredAt }) => !deliveredAt)) {
    oracle
      .line(hiddenIdOf(line))
      .arrival.tell({ by: "person", at }, { units: line.units, on: today });
    world.settled.add(hiddenIdOf(line));
  }
}

async function reinstate({ office, world, at, page }: Visit): Promise<void> {
  const { oracle } = world.shipment;
  world.happens("a person takes an ending back");
  await endShipments(office.services, office.person, [page.reference], { outcome: "reinstated" });
  world.isCancelled = false;
  oracle.cancelled.tell({ by: "person", at }, false);
  if (page.lines.some((line) => line.deliveredAt ?? line.partDelivered)) oracle.reinstatedAt = at;
}

async function accept({ office, world, at }: Visit, open: Case): Promise<void> {
  world.happens("a person accepts the case");
  await acceptDelay(office.services, office.person, open.id, { expectedVersion: open.version });
  world.shipment.oracle.accept(at);
}

/** Flies all that is at risk, or what is promised first, or half of that. */
async function book({ office, world, at }: Visit, open: Case): Promise<void> {
  const { dice } = world;
  const { oracle } = world.shipment;
  const late = [...oracle.reading(at, false).lines].filter(([, { atRisk }]) => atRisk > 0);
  const first = Math.min(...late.map(([, { promise }]) => promise));
  const chosen = dice.chance(0.4) ? late : late.filter(([, { promise }]) => promise === first);
  const share = chosen.length === 1 ? dice.pick([1, 1, 0.5]) : 1;
  const flight: Flight = {
    lands: Math.max(Math.floor(at) + 1, first + dice.pick([-4, -1, 0, 2])),
    carries: new Map(
      chosen.map(([id, line]) => [id, { ...line, units: Math.ceil(line.atRisk * share) }]),
    ),
  };
  const units = [...flight.carries.values()].reduce((sum, line) => sum + line.units, 0);
  world.happens("a person books a flight", `${units} units, landing ${dateOf(flight.lands)}`);

  const { services, person } = office;
  const option = await addOption(services, person, open.id, {
    ...{ connector: "manual", mode: "air", eta: stated(flight.lands), unitsProtected: units },
    cost: { minor: 90_000, currency: "USD" },
  });
  const request = { optionId: option.id, expectedVersion: open.version, reason };
  const { id, digest } = await propose(services, person, open.id, request);
  const booking = await decide(services, person, id, { decision: "approve", digest });
  assert(booking, "The approval made no booking.");
  await takeOrder(services, person, booking.id);
  await recordAnswer(services, person, booking.id, {
    answer: "confirmed",
    bookingReference: `AWB-${world.seed}`,
  });
  oracle.flight = flight;
  world.bookedAt = at;
}
