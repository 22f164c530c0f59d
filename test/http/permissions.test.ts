import { pino } from "pino";
import { afterAll, expect, test } from "vitest";
import { startSession } from "../../src/access/sessions.ts";
import { roles } from "../../src/domain/roles.ts";
import { buildServer } from "../../src/http/server.ts";
import { caller, cookieHeader, startShell } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

// Spelled out, not derived from the roles table, so that loosening either one fails here.
const anyone = "anonymous viewer operator manager admin integration";
const signedIn = "viewer operator manager admin integration";
const contributors = "operator manager admin integration";
const deciders = "operator manager admin";
const managers = "manager admin";
const admins = "admin";

const whoMay = {
  "GET /*": anyone,
  "GET /api/live": anyone,
  "GET /api/health": anyone,
  "GET /api/ready": anyone,
  "GET /api/agent/health": anyone,
  "POST /api/v1/sign-in": anyone,
  "GET /api/v1/sign-in/methods": anyone,
  "POST /api/v1/sign-in/company": anyone,
  "POST /api/v1/sign-in/company/answer": anyone,
  "POST /api/v1/sign-in/company/password": anyone,
  "POST /api/v1/sign-out": anyone,
  "POST /api/v1/join": anyone,
  "POST /api/v1/join/preview": anyone,

  "GET /api/v1/openapi.json": signedIn,
  "GET /api/v1/metrics": signedIn,
  "GET /api/v1/vitals": signedIn,
  "GET /api/v1/me": signedIn,
  "POST /api/v1/me/password": signedIn,
  "GET /api/v1/tokens": signedIn,
  "POST /api/v1/tokens": signedIn,
  "DELETE /api/v1/tokens/:id": signedIn,

  "POST /api/v1/forwarder-link": anyone,
  "POST /api/v1/forwarder-link/answers": anyone,
  "GET /api/v1/forwarders": signedIn,
  "POST /api/v1/forwarders": contributors,
  "PUT /api/v1/forwarders/:id": contributors,
  "POST /api/v1/forwarders/:id/sample": deciders,
  "GET /api/v1/cases/:id/mail": signedIn,
  "GET /api/v1/cases/:id/quote-requests/preview": signedIn,
  "POST /api/v1/cases/:id/quote-requests": contributors,
  "GET /api/v1/cases/:id/letters/draft": deciders,
  "POST /api/v1/cases/:id/letters": deciders,
  "POST /api/v1/letters/:id/replies": contributors,
  "POST /api/v1/cases/:id/documents": contributors,
  "PUT /api/v1/cases/:id/next-step": deciders,
  "PUT /api/v1/cases/:id/hold": deciders,
  "POST /api/v1/cases/:id/limit-request": deciders,
  "POST /api/v1/cases/:id/limit-refusal": admins,
  "GET /api/v1/colleagues": signedIn,
  "PUT /api/v1/colleagues/:id/absence": deciders,
  "POST /api/v1/cases/:id/calls": deciders,
  "POST /api/v1/shipments/:reference/delay-claim": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/details": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/sending": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/ending": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/reopening": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/payments": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/payments/:number/correction": deciders,
  "POST /api/v1/cases/:id/claims/:claimId/payments/:number/removal": deciders,
  "GET /api/v1/claim-recoveries": signedIn,
  "GET /api/v1/reports/costs": signedIn,
  "GET /api/v1/reports/costs/rows": signedIn,
  "GET /api/v1/reports/costs.csv": signedIn,
  "POST /api/v1/reports/costs/repricing": managers,
  "GET /api/v1/shipments/:reference/costs": signedIn,
  "POST /api/v1/shipments/:reference/costs/bearer": deciders,
  "POST /api/v1/shipments/:reference/costs/charges": deciders,
  "POST /api/v1/shipments/:reference/costs/repayments": deciders,
  "POST /api/v1/shipments/:reference/costs/notes/:number/withdrawal": deciders,
  "PUT /api/v1/bookings/:id/arrival": deciders,
  "GET /api/v1/claim-terms": signedIn,
  "PUT /api/v1/claim-terms": managers,
  "GET /api/v1/cases/:id/attachments/:attachmentId/photo": signedIn,
  "POST /api/v1/quote-requests/:id/replies": contributors,
  "POST /api/v1/quote-drafts/:id/confirmation": deciders,
  "GET /api/v1/search": signedIn,
  "GET /api/v1/views": signedIn,
  "PUT /api/v1/views": signedIn,
  "DELETE /api/v1/views/:id": signedIn,
  "GET /api/v1/reports/cases.csv": signedIn,
  "GET /api/v1/reports/shipments.csv": signedIn,
  "GET /api/v1/incident": signedIn,
  "POST /api/v1/incident/eta": deciders,
  "POST /api/v1/incident/eta/preview": deciders,
  "POST /api/v1/incident/quote-requests": contributors,
  "POST /api/v1/plans": contributors,
  "GET /api/v1/plans/:id": signedIn,
  "GET /api/v1/plans/:id/workbook": signedIn,
  "POST /api/v1/plans/:id/proposals": contributors,
  "POST /api/v1/plans/:id/takeover": deciders,
  "POST /api/v1/plans/:id/decision": deciders,
  "POST /api/v1/shared-quotes": contributors,
  "POST /api/v1/shared-quotes/preview": contributors,
  "POST /api/v1/shared-quotes/:id/cases": contributors,
  "POST /api/v1/shared-quotes/:id/withdrawal": contributors,
  "POST /api/v1/cases/:id/options/:optionId/parts": contributors,
  "GET /api/v1/mail": deciders,
  "GET /api/v1/mail/:id/letter": deciders,
  "GET /api/v1/mail/:id/eml": deciders,
  "POST /api/v1/mail/:id/sending": deciders,
  "POST /api/v1/mail/:id/settlement": deciders,
  "GET /api/v1/replies/:id": signedIn,
  "GET /api/v1/replies/:id/file": deciders,
  "GET /api/v1/replies/:id/candidates": deciders,
  "POST /api/v1/replies/:id/placement": deciders,
  "POST /api/v1/replies/:id/drafts": deciders,
  "POST /api/v1/replies/:id/acceptance": deciders,
  "POST /api/v1/replies/:id/dismissal": deciders,

  "POST /api/v1/backups": admins,
  "PUT /api/v1/sign-in/methods": admins,
  "GET /api/v1/first-run": admins,
  "POST /api/v1/first-run/skips": admins,
  "GET /api/v1/users": admins,
  "POST /api/v1/users": admins,
  "PUT /api/v1/users/:id/role": admins,
  "PUT /api/v1/users/:id/disabled": admins,
  "GET /api/v1/users/:id/integration-tokens": admins,
  "GET /api/v1/users/:id/cases": admins,
  "POST /api/v1/users/:id/confirmation": admins,
  "POST /api/v1/users/readmission": admins,
  "GET /api/v1/invitations": admins,
  "POST /api/v1/invitations": admins,
  "DELETE /api/v1/invitations/:id": admins,

  "GET /api/v1/imports": signedIn,
  "GET /api/v1/imports/:id": signedIn,
  "POST /api/v1/imports": contributors,
  "POST /api/v1/imports/preview": contributors,
  "POST /api/v1/imports/vanished": contributors,
  "POST /api/v1/quotes/imports": contributors,
  "POST /api/v1/quotes/imports/preview": contributors,

  "GET /api/v1/reports/spend": signedIn,
  "GET /api/v1/reports/recoveries": signedIn,
  "GET /api/v1/reports/recoveries.csv": signedIn,
  "GET /api/v1/reports/on-time": signedIn,
  "GET /api/v1/reports/on-time.csv": signedIn,
  "GET /api/v1/invoices": signedIn,
  "POST /api/v1/invoices/imports": managers,
  "POST /api/v1/invoices/imports/preview": managers,
  "POST /api/v1/invoices/:id/assignment": managers,
  "POST /api/v1/invoices/dismissals": managers,
  "GET /api/v1/shipments/:reference/container-invoices": signedIn,
  "POST /api/v1/shipments/:reference/container-invoices": contributors,
  "POST /api/v1/container-invoices/:id/correction": contributors,
  "POST /api/v1/container-invoices/:id/withdrawal": contributors,
  "POST /api/v1/container-invoices/:id/assignment": managers,
  "POST /api/v1/container-invoices/:id/file": contributors,
  "GET /api/v1/container-invoices/:id/file": signedIn,
  "POST /api/v1/container-invoices/:id/dispute": deciders,
  "POST /api/v1/cases/:id/disputes/:disputeId/outcome": deciders,

  "GET /api/v1/shipments": signedIn,
  "GET /api/v1/shipments/:reference": signedIn,
  "POST /api/v1/shipments": contributors,
  "POST /api/v1/shipments/:reference/line-changes": contributors,
  "POST /api/v1/shipments/:reference/reports": contributors,
  "POST /api/v1/shipments/:reference/ending": contributors,
  "POST /api/v1/shipments/by-hand": contributors,
  "POST /api/v1/shipments/:reference/corrections": contributors,
  "GET /api/v1/shipments/:reference/sources": signedIn,
  "GET /api/v1/shipments/:reference/cargo": signedIn,
  "GET /api/v1/item-defaults": signedIn,
  "POST /api/v1/item-defaults": contributors,
  "GET /api/v1/tariffs": signedIn,
  "PUT /api/v1/tariffs": managers,
  "GET /api/v1/shipments/:reference/free-time": signedIn,
  "POST /api/v1/shipments/:reference/containers": contributors,
  "GET /api/v1/onward-times": signedIn,
  "PUT /api/v1/onward-times": managers,
  "GET /api/v1/imports/:id/undo": contributors,
  "POST /api/v1/imports/:id/undo": contributors,

  "POST /api/v1/webhooks/:name": anyone,
  "HEAD /api/v1/webhooks/:name": anyone,
  "GET /api/v1/shipments/:reference/tracking": signedIn,
  "GET /api/v1/tracking/inbox": signedIn,
  "GET /api/v1/tracking/codes": signedIn,
  "POST /api/v1/tracking/codes": deciders,
  "GET /api/v1/tracking/messages": signedIn,
  "GET /api/v1/tracking/messages/:id/raw": signedIn,
  "POST /api/v1/tracking/assignments": deciders,
  "POST /api/v1/tracking/dismissals": deciders,
  "POST /api/v1/tracking/messages/:id/dismissal": deciders,

  "GET /api/v1/cases": signedIn,
  "GET /api/v1/owners": signedIn,
  "POST /api/v1/cases/assignments": deciders,
  "POST /api/v1/cases/snoozes": deciders,
  "POST /api/v1/cases/acceptances": deciders,
  "POST /api/v1/cases/:id/comments": deciders,
  "GET /api/v1/cases/:id": signedIn,
  "POST /api/v1/cases/:id/options": contributors,
  "POST /api/v1/cases/:id/options/:optionId/correction": contributors,
  "POST /api/v1/cases/:id/options/:optionId/withdrawal": contributors,
  "POST /api/v1/cases/:id/splits": contributors,
  "POST /api/v1/cases/:id/splits/preview": signedIn,
  "POST /api/v1/cases/:id/options/:optionId/attachments": contributors,
  "POST /api/v1/cases/:id/attachments/:attachmentId/removal": contributors,
  "GET /api/v1/cases/:id/attachments/:attachmentId": signedIn,
  "GET /api/v1/providers": signedIn,
  "GET /api/v1/cases/:id/cargo": signedIn,
  "PUT /api/v1/cases/:id/cargo": contributors,
  "POST /api/v1/cases/:id/quotes": contributors,
  "POST /api/v1/cases/:id/proposals": contributors,
  "POST /api/v1/cases/:id/acceptance": deciders,
  "POST /api/v1/cases/:id/outside-bookings": deciders,
  "GET /api/v1/proposals/:id": signedIn,
  "POST /api/v1/proposals/:id/decision": deciders,
  "POST /api/v1/proposals/:id/takeover": deciders,

  "GET /api/v1/bookings/:id": signedIn,
  "GET /api/v1/bookings/:id/label": contributors,
  "POST /api/v1/connectors/:name/v2/booking-notifications": anyone,
  "POST /api/v1/bookings/:id/take": deciders,
  "POST /api/v1/bookings/:id/clearance": deciders,
  "POST /api/v1/bookings/:id/answer": deciders,
  "POST /api/v1/bookings/:id/cancellation-proposals": deciders,
  "POST /api/v1/bookings/:id/attestation": managers,
  "POST /api/v1/bookings/:id/settlement": managers,
  "POST /api/v1/bookings/:id/refund": managers,
  "POST /api/v1/bookings/:id/variance-corrections": managers,
  "POST /api/v1/bookings/:id/final-invoice": managers,
  "POST /api/v1/bookings/:id/credit-notes": managers,
  "POST /api/v1/bookings/:id/correction": deciders,
  "POST /api/v1/bookings/:id/withdrawal": deciders,
  "POST /api/v1/bookings/:id/variances": managers,

  "GET /api/v1/cases/:id/customer-updates": signedIn,
  "GET /api/v1/me/notifications": signedIn,
  "PATCH /api/v1/me/notifications": signedIn,
  "GET /api/v1/notifications": admins,
  "POST /api/v1/notifications/:id/withdrawal": admins,
  "GET /api/v1/notifications/channels": admins,
  "POST /api/v1/notifications/channels/:name/test": admins,

  "GET /api/v1/settings": admins,
  "POST /api/v1/settings/changes/preview": admins,
  "POST /api/v1/settings/changes": admins,
  "POST /api/v1/settings/tests": admins,
  "POST /api/v1/settings/checks": admins,

  "GET /api/v1/workspace": signedIn,
  "PUT /api/v1/workspace/sending": admins,
  "POST /api/v1/workspace/downtime": managers,
  "GET /api/v1/policy": signedIn,
  "GET /api/v1/policy/versions": signedIn,
  "PUT /api/v1/policy": admins,
  "POST /api/v1/policy/preview": admins,
  "GET /api/v1/lifecycles": signedIn,

  "GET /api/v1/cases/:id/bundle": signedIn,
  "GET /api/v1/cases/:id/packet": signedIn,
  "GET /api/v1/journal": signedIn,
  "GET /api/v1/journal/entries": signedIn,
  "GET /api/v1/journal/entries/:position": signedIn,
  "GET /api/v1/journal/checkpoint": signedIn,
  "POST /api/v1/journal/verification": signedIn,
  "POST /api/v1/journal/gaps/:id/reconciliation": managers,

  "POST /api/v1/demo/sign-in": anyone,
  "POST /api/v1/demo/persona": signedIn,
  "POST /api/v1/demo/clock": signedIn,
  "GET /api/v1/demo/busy-day": signedIn,
  "PUT /api/v1/demo/busy-day": signedIn,
  "GET /api/v1/demo/ledger": signedIn,

  "GET /api/v1/cases/:id/agent": signedIn,
  "POST /api/v1/agent/sessions": contributors,
  "GET /api/v1/agent/sessions/:id": signedIn,
  "POST /api/v1/agent/sessions/:id/input": deciders,
  "GET /api/v1/agent/sessions/:id/files/:sha256": signedIn,
};

const store = await openTestStore();
const shell = await startShell({ db: store.db, webRoot: import.meta.dirname });
afterAll(() => shell.server.close().finally(store.close));

/** Past the guard, a request with no body or a made-up id fails in other ways, and that is fine. */
async function isAdmitted(who, method, url) {
  const { status, body } = await who.send(method, url.replace(/:\w+|\*/g, "nothing"));
  return (
    status !== 401 && !(status === 403 && (method === "HEAD" || body.code === "role_not_allowed"))
  );
}

test("every route admits exactly the callers listed for it", async () => {
  const callers = { anonymous: shell.browser() };
  for (const role of roles) callers[role] = await shell.withToken(role);

  const admitted = {};
  for (const { method, url } of shell.server.declaredRoutes) {
    const names = [];
    for (const [name, who] of Object.entries(callers)) {
      if (await isAdmitted(who, method, url)) names.push(name);
    }
    admitted[`${method} ${url}`] = names.join(" ");
  }

  const heads = Object.entries(whoMay)
    .filter(([route]) => route.startsWith("GET "))
    .map(([route, who]) => [route.replace("GET", "HEAD"), who]);
  expect(admitted).toEqual({ ...whoMay, ...Object.fromEntries(heads) });
});

test.each(["viewer", "operator", "manager", "admin"])(
  "a cookie gives %s the same routes",
  async (role) => {
    const { user } = await shell.withToken(role);
    for (const [route, who] of Object.entries(whoMay)) {
      const cookie = cookieHeader(await startSession(shell.access, user.id));
      const admitted = await isAdmitted(caller(shell.url, { cookie }), ...route.split(" "));
      expect(admitted, route).toBe(who.split(" ").includes(role));
    }
  },
);

test("a route that states no permission stops the server from starting", async () => {
  const careless = (api) => api.get("/secrets", () => "open to all");
  const options = { access: shell.access, logger: pino({ enabled: false }), routes: [careless] };
  await expect(buildServer(options)).rejects.toThrow(
    "GET /api/v1/secrets must state config.permission.",
  );
});

test("permission is checked before the body is read", async () => {
  const viewer = await shell.withToken("viewer");
  const json = { "content-type": "application/json" };
  expect((await shell.browser().post("users", "{broken", json)).status).toBe(401);
  expect((await viewer.post("users", "{broken", json)).body).toEqual({
    title: "Forbidden",
    status: 403,
    code: "role_not_allowed",
    detail: "This needs the role admin. Yours is viewer.",
  });
});
