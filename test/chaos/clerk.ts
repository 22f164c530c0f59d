import { setTimeout as sleep } from "node:timers/promises";
import { minuteMs, secondMs } from "../../src/domain/time.ts";
import type { Answer, Fleet } from "./fleet.ts";
import { type Card, drawUpCard, openCase, type Send } from "./paperwork.ts";
import type { Story } from "./plan.ts";

/** The API answered that this card is approved. */
export interface Approval extends Story {
  caseId: string;
  optionId: string;
  bookingId: string;
}

const patienceMs = 5 * secondMs;
const givesUpAfterMs = 5 * minuteMs;

/** An impatient user of the API, who repeats a request on the next server until one answers. */
export function clerkOf(fleet: Fleet) {
  const approvals: Approval[] = [];
  const tally = { decisionsRepeated: 0 };
  let turn = 0;

  async function insist<Body>(route: string, body?: object): Promise<Answer<Body>> {
    for (const until = Date.now() + givesUpAfterMs; Date.now() < until; await sleep(100)) {
      const listening = fleet.servers.filter(({ url }) => url);
      const server = listening[turn++ % listening.length];
      if (!server) continue;

      const signal = AbortSignal.timeout(patienceMs);
      const answer = await fleet.ask<Body>(server, route, body, signal).catch(() => null);
      if (answer && answer.status < 500) return answer;
      if (route.endsWith("/decision")) tally.decisionsRepeated += 1;
    }
    throw new Error(`No server would answer ${route}.`);
  }

  const send: Send = async <Body>(route: string, body?: object) => {
    const answer = await insist<Body>(route, body);
    if (answer.status < 300) return answer.body;
    throw new Error(`${route} was refused: ${JSON.stringify(answer.body)}`);
  };

  async function approve(story: Story, caseId: string, { id, digest, optionId }: Card) {
    const { status, body } = await insist<{ booking: { id: string } }>(
      `POST proposals/${id}/decision`,
      { decision: "approve", digest },
    );
    if (status !== 200) return false;
    approvals.push({ ...story, caseId, optionId, bookingId: body.booking.id });
    return true;
  }

  async function play(story: Story, onApproving: () => void): Promise<void> {
    const { shipment, connector, decision } = story;
    const caseId = await openCase(send, shipment);
    const card = await drawUpCard(send, caseId, connector);
    if (decision === "undecided") return;
    if (decision === "denied") {
      return send(`POST proposals/${card.id}/decision`, { decision: "deny", digest: card.digest });
    }

    const cards = [card];
    if (decision === "twice_at_once") cards.push(card);
    if (decision === "against_a_rival") cards.push(await drawUpCard(send, caseId, connector));
    onApproving();
    const taken = await Promise.all(cards.map((each) => approve(story, caseId, each)));
    if (!taken.includes(true)) throw new Error(`No approval of ${shipment} was accepted.`);
  }

  return { approvals, tally, insist, play };
}

export type Clerk = ReturnType<typeof clerkOf>;

/** Works through the items, so many at a time. */
export async function inParallel<Item>(items: Item[], work: (item: Item) => Promise<void>) {
  const waiting = items.values();
  const lanes = Array.from({ length: 6 }, async () => {
    for (const item of waiting) await work(item);
  });
  await Promise.all(lanes);
}
