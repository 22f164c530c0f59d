import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { openDemoWorkspace } from "../../src/cli/demo-workspace.ts";
import { readEvents } from "../../src/store/agent/conversation.ts";
import { readStream } from "../../src/store/journal.ts";
import { openTestStore } from "../support/store.ts";
import { ok } from "../support/world.ts";
import {
  allowToTheEnd,
  briskPace,
  decideCard,
  hasCard,
  runWhen,
  send,
  serveAgent,
} from "./support.ts";

export const caseId = "SCX-2026-071";

/** A session looks finished just before its last two events, and only a quiet spell tells. */
const pace = { ...briskPace, quietMs: 3000 };

/** The demo with an agent that nothing drives yet. */
export async function openReferenceDemo() {
  const store = await openTestStore();
  const demo = await openDemoWorkspace(store, pino({ enabled: false }));
  const served = await serveAgent(demo.services);
  const operator = await served.as(demo.cast.operator);
  const drivers = new Set<() => Promise<void>>();

  /** What a server does for runs, from a standing start: a new client, lease and memory. */
  function startDriver(changes = {}) {
    const stop = served.newAgent({ pace, ...changes }).drive(demo.services);
    drivers.add(stop);
    return () => stop().finally(() => drivers.delete(stop));
  }
  onTestFinished(async () => {
    await Promise.all([...drivers].map((stop) => stop()));
    await served.close();
    await demo.closeCarrier();
    await store.close();
  });
  return { ...served, demo, operator, startDriver };
}

/** Deny, ask again, approve, allow the write-up. Returns all that must not depend on luck. */
export async function playReferenceRun({ operator, demo, double }) {
  const { id } = await ok(operator.post("agent/sessions", { caseId }));
  const when = (isWanted) => runWhen(operator, id, isWanted);

  await ok(decideCard(operator, await when(hasCard), "deny", { reason: "Check the surcharges." }));
  const denied = await when((run) => run.allowed.includes("ask_again"));
  await ok(send(operator, denied, { type: "message", intent: "ask_again" }));
  await ok(decideCard(operator, await when(hasCard), "approve"));
  const run = await allowToTheEnd(operator, id);

  const [session] = double.sessions;
  const { status, version, proposals, bookings } = await ok(operator.get(`cases/${caseId}`));
  const card = await ok(operator.get(`proposals/${proposals.at(-1).id}`));
  const journal = await readStream(demo.services.db, `case:${caseId}`);
  const started = journal.findIndex(({ type }) => type === "agent.started");
  expect(await readEvents(demo.services.db, id)).toEqual(session.events);

  return {
    faults: double.faults,
    sessions: double.sessions.length,
    eventsAtTheService: session.events.length,
    userEvents: session.events.flatMap(({ type }) => (type.startsWith("user.") ? type : [])).length,
    bookingsAtTheCarrier: demo.ledger.bookings.length,
    case: { status, version, cards: proposals.map((each) => each.status) },
    keys: bookings.map(({ idempotencyKey }) => idempotencyKey),
    verdicts: card.challenges.map(({ by, verdict }) => `${by} ${verdict}`),
    journal: journal
      .slice(started)
      .flatMap(({ type }) => (/^(agent|proposal)\./.test(type) ? type : [])),
    run: { status: run.status, trouble: run.trouble, unsent: run.unsent, cost: run.cost },
    calls: run.transcript.flatMap((each) =>
      each.kind === "call" ? `${each.from} ${each.tool} ${each.state}` : [],
    ),
    rounds: run.transcript.flatMap((each) => (each.kind === "round" ? each.result : [])),
    files: run.outputs.files.map(({ name }) => name),
    receipt: run.outputs.receipt.check,
  };
}

export const referenceEnd = {
  faults: [],
  sessions: 1,
  eventsAtTheService: 93,
  userEvents: 17,
  bookingsAtTheCarrier: 1,
  case: { status: "resolved", version: 4, cards: ["denied", "approved"] },
  keys: ["SCX-2026-071:OPT-071-B:v3"],
  verdicts: ["rules NEEDS_CHANGES", "verifier NEEDS_CHANGES", "rules NEEDS_CHANGES"],
  journal: [
    "agent.started",
    "proposal.presented",
    "proposal.challenged",
    "proposal.denied",
    "agent.asked_again",
    "proposal.presented",
    "proposal.challenged",
    "proposal.approved",
    "agent.filed",
  ],
  run: { status: "idle", trouble: null, unsent: [], cost: { amount: "0.50", currency: "USD" } },
  calls: [
    "Coordinator shipment_intelligence done",
    "Verifier shipment_intelligence done",
    "Coordinator validate_proposal done",
    "Coordinator execute_recovery denied",
    "Coordinator shipment_intelligence done",
    "Coordinator validate_proposal done",
    "Coordinator execute_recovery done",
    "Coordinator read done",
    "Coordinator write done",
    "Coordinator write done",
    "Coordinator write done",
    "Grader bash done",
    "Coordinator write done",
  ],
  rounds: ["needs_revision", "satisfied"],
  files: ["recovery-packet.md", "audit.json", "receipt.json"],
  receipt: "matches",
};
