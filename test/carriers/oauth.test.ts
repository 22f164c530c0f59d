import { expect, onTestFinished, test, vi } from "vitest";
import { exchangeWithOAuth } from "../../src/carriers/oauth.ts";
import { fates } from "../support/carrier.ts";
import { serveDouble } from "./doubles/double.ts";
import { startTokenService } from "./doubles/token-service.ts";

/** A carrier that takes each order with a live token, and echoes the token. */
async function signedIn(changes = {}) {
  const tokens = await startTokenService();
  const ledger = [];
  const carrier = await serveDouble(
    ({ method }) => (method === "GET" ? "lookup" : "book"),
    ({ method, headers }) => {
      if (!tokens.accepts(headers.authorization)) return { status: 401, body: "" };
      if (method === "GET") return { status: 404, body: "" };
      ledger.push(headers.authorization);
      return { status: 202, body: headers.authorization };
    },
  );
  onTestFinished(async () => void (await Promise.all([tokens.close(), carrier.close()])));
  const exchange = exchangeWithOAuth({ ...tokens.settings, ...changes }, new URL(carrier.url));
  const outgoing = { url: new URL(carrier.url), headers: { "consumer-key": "k" } };
  const order = () => exchange({ ...outgoing, method: "POST", body: "{}", timeoutMs: 20_000 });
  const lookUp = () => exchange({ ...outgoing, method: "GET", timeoutMs: 20_000 });
  return { tokens, carrier, ledger, order, lookUp };
}

test("requests share one token, which is struck from replies", async () => {
  const { tokens, order } = await signedIn({ scope: "booking:write tracking" });
  const replies = [...(await Promise.all([order(), order()])), await order()];
  expect(replies.map(({ body }) => body)).toEqual(Array(3).fill("Bearer [secret]"));
  expect(tokens.requests.map(({ form }) => form)).toEqual([
    { grant_type: "client_credentials", scope: "booking:write tracking" },
  ]);
  expect(tokens.requests[0].headers["consumer-key"]).toBeUndefined();
});

test.each([3600, "3600"])("a token good for %j seconds is renewed a minute early", async (life) => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const { tokens, order } = await signedIn();
  tokens.state.expiresIn = life;
  const asked = [];
  for (const seconds of [0, 3539, 2]) {
    vi.advanceTimersByTime(seconds * 1000);
    await order();
    asked.push(tokens.requests.length);
  }
  expect(asked).toEqual([1, 1, 2]);
});

test("a carrier that reads credentials only from the form gets them there", async () => {
  const { tokens, order } = await signedIn();
  tokens.state.readsHeader = false;
  expect((await order()).status).toBe(202);
});

test("a revoked token is found out before an order, which is sent once", async () => {
  const { tokens, carrier, order } = await signedIn();
  await order();
  tokens.revokeAll();
  expect([(await order()).status, carrier.received("book").length]).toEqual([202, 2]);
});

test("a look-up with a revoked token is made again with a new one", async () => {
  const { tokens, lookUp } = await signedIn();
  await lookUp();
  tokens.revokeAll();
  expect((await lookUp()).status).toBe(404);
});

test.each([
  ["BearerToken", "response"],
  ["DPoP", "unreachable"],
])("with a token of type %s, an order ends as %s", async (type, kind) => {
  const { tokens, order } = await signedIn();
  tokens.state.type = type;
  expect((await order()).kind).toBe(kind);
});

test("a 401 to a new token is final", async () => {
  const { carrier, order } = await signedIn();
  carrier.next("book", fates.answered(401, ""));
  expect([(await order()).status, carrier.requests.length]).toEqual([401, 1]);
});

test.each([
  ["a lost reply", fates.replyLost()],
  ["a 401", fates.answered(401, "")],
  ["a 403", fates.answered(403, "")],
  ["a 503", fates.answered(503, "")],
])("an order is not repeated after %s", async (_, fate) => {
  const { carrier, order } = await signedIn();
  await order();
  carrier.next("book", fate);
  await order();
  expect(carrier.received("book")).toHaveLength(2);
});

test("wrong credentials are a 401 that does not show them, and nothing is sent", async () => {
  const { carrier, order } = await signedIn({ clientSecret: "a wrong secret" });
  expect(await order()).toMatchObject({ status: 401, body: expect.stringContaining("[secret]") });
  expect(carrier.requests).toEqual([]);
});

test("while the token service is down nothing is sent, and afterwards it is", async () => {
  const { tokens, ledger, order } = await signedIn();
  tokens.state.isDown = true;
  expect(await order()).toEqual({ kind: "unreachable" });
  tokens.state.isDown = false;
  expect([(await order()).status, ledger.length]).toEqual([202, 1]);
});
