import { pino } from "pino";
import { afterAll, expect, test, vi } from "vitest";
import { openDemoWorkspace } from "../../src/cli/demo-workspace.ts";
import { serveWorkspace } from "../../src/cli/serving.ts";
import { readInbox } from "../../src/desk/mail/read-inbox.ts";
import { caller } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";
import { ok, usd } from "../support/world.ts";

const store = await openTestStore();
const demo = await openDemoWorkspace(store, pino({ enabled: false }));
const controls = { ...demo, token: "token" };
const { url, stop } = await serveWorkspace(demo, { host: "127.0.0.1", port: 0, demo: controls });
afterAll(() => stop().finally(demo.closeCarrier).finally(store.close));

const api = caller(url);
await ok(api.post("demo/sign-in", { token: controls.token }));
const path = "cases/SCX-2026-071";

/** The demo's clock stands still here, so time passes while the replies are awaited. */
function replies(count: number) {
  return vi.waitFor(
    async () => {
      demo.clock.advance(3000);
      const mail = await ok(api.get(`${path}/mail`));
      expect(mail.replies).toHaveLength(count);
      return mail.replies;
    },
    { timeout: 60_000, interval: 200 },
  );
}

const approve = ({ id, digest }) =>
  ok(api.post(`proposals/${id}/decision`, { decision: "approve", digest }));

async function acceptReply(number: number) {
  const reply = (await replies(number)).at(-1);
  expect(reply.answer.kind).toBe("confirmation");
  return ok(api.post(`replies/${reply.id}/acceptance`, { answer: "confirmed" }));
}

test("the simulated forwarders quote for the cargo, and confirm an order and its cancellation", async () => {
  const forwarderIds = (await ok(api.get("forwarders"))).items.map(({ id }) => id);
  await ok(api.post(`${path}/quote-requests`, { forwarderIds }));
  const from = Object.fromEntries((await replies(4)).map((each) => [each.forwarder, each]));

  // 240 units weigh 432 kg, and 500 kg at the next break cost less than that.
  const door = { from: "door", to: "door", includesCustoms: true };
  const airport = { from: "port", to: "port", includesCustoms: false };
  const quote = (dollars, eta, expiresAt, scope) => ({
    drafts: [{ cost: usd(dollars), eta, expiresAt, scope, quoteNumber: expect.any(String) }],
  });
  expect(from).toMatchObject({
    "Synthetic Express Forwarding": quote(3347, "2026-03-14", "2026-03-12", door),
    "Synthetic Luftfracht GmbH": quote(2955.2, "2026-03-15", "2026-03-13", door),
    "Synthetic Airport Cargo": quote(2294, "2026-03-13", "2026-03-11", airport),
    "Synthetic Overland": { kind: "automatic" },
  });

  for (const { id } of Object.values(from).flatMap(({ drafts }) => drafts)) {
    await ok(api.post(`quote-drafts/${id}/confirmation`, {}));
  }
  const { recommendation, version } = await ok(api.get(path));
  const proposal = { optionId: recommendation.optionId, expectedVersion: version };
  const card = await ok(api.post(`${path}/proposals`, proposal));
  expect(card.action.message.to).toBe("angebote@luftfracht.example.com");

  const chosen = card.grounds.assessment.options.find(({ id }) => id === card.action.optionId);
  expect(chosen.rated.working.at(-1)).toBe(
    "The forwarder may bill the surcharges on 500 kg too: up to USD 74.80 more.",
  );

  const { booking } = await approve(card);
  expect(await acceptReply(5)).toMatchObject({
    status: "booked",
    receipt: { bookingReference: expect.stringMatching(/^LB-\d{6}$/), cost: usd(2955.2) },
  });

  const reason = "The goods were found.";
  const cancellation = await ok(
    api.post(`bookings/${booking.id}/cancellation-proposals`, { reason }),
  );
  await ok(api.post("demo/persona", { persona: "manager" }));
  await approve(cancellation);
  expect((await acceptReply(6)).status).toBe("cancelled");
});

test("with no mail on its way, looking for replies does not touch the store", async () => {
  const withoutStore = { ...demo.services, db: undefined };
  await expect(readInbox(withoutStore, new AbortController().signal)).resolves.toBeUndefined();
});
