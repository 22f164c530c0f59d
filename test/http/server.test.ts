import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { startSession } from "../../src/access/sessions.ts";
import { Refused } from "../../src/domain/refusal.ts";
import { byId, money, name, omissible, pageQuery, stated } from "../../src/http/schemas/common.ts";
import { caller, cookieHeader, startShell } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

const offer = z
  .object({
    cost: omissible(money),
    eta: omissible(stated),
    note: omissible(name),
    mode: omissible(z.enum(["air", "sea"])),
    lines: z.array(z.object({ units: z.int().positive() })).min(1),
  })
  .meta({ id: "TestOffer" });

function testRoutes(api) {
  const config = { permission: "read" };
  const schema = { body: offer, querystring: pageQuery, response: { 200: offer } };
  api.post("/echo", { config, schema }, ({ body }) => body);
  api.get("/refuse/:id", { config, schema: { params: byId } }, ({ params }) => {
    throw new Refused({
      kind: params.id,
      code: "some_code",
      message: "The cause.",
      field: "units",
    });
  });
  api.get("/crash", { config }, () => {
    throw Object.assign(new Error("the disk is on fire"), { params: ["hush-parameter"] });
  });
  api.post("/upload", { config }, async (request) => {
    let bytes = 0;
    for await (const part of request.parts()) bytes += (await part.toBuffer()).length;
    return { bytes };
  });
}

const webRoot = await mkdtemp(join(tmpdir(), "scx-console-"));
await mkdir(join(webRoot, "assets"));
await writeFile(join(webRoot, "index.html"), "<h1>Console</h1>");
await writeFile(join(webRoot, "assets/app-1a2b.js"), "export {};");

const store = await openTestStore();
const publicUrl = "https://scx.example.com";
const shell = await startShell({ db: store.db, routes: [testRoutes], webRoot, publicUrl });
const operator = await shell.withToken("operator");
const lines = [{ units: 1 }];
const json = { "content-type": "application/json" };
const form = (boundary) => ({ "content-type": `multipart/form-data${boundary}` });
const cutShort = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\nref';

afterAll(async () => {
  await shell.server.close();
  await store.close();
  await rm(webRoot, { recursive: true });
});

function upload(bytes) {
  const body = new FormData();
  body.set("file", new Blob([new Uint8Array(bytes)]), "sheet.csv");
  return body;
}

test("health needs no sign-in, and the agent says that it is not configured", async () => {
  expect((await shell.browser().get("/api/health")).body).toEqual({ status: "ok" });
  expect((await shell.browser().get("/api/agent/health")).body).toEqual({ configured: false });
  const { body } = await operator.post("agent/sessions", { caseId: "SCX-1" });
  expect(body).toMatchObject({ status: 503, code: "agent_not_configured" });
});

test("money and times come back as they were sent, and blanks are left out", async () => {
  const sent = { cost: { amount: "4200.00", currency: "USD" }, eta: "2027-01-05", lines };
  expect((await operator.post("echo", { ...sent, note: " ", mode: null })).body).toEqual(sent);
});

describe("problems", () => {
  test.each([
    ["invalid", 422],
    ["forbidden", 403],
    ["not_found", 404],
    ["conflict", 409],
    ["too_large", 413],
  ])("a refusal of kind %s is %i", async (kind, status) => {
    expect(await operator.get(`refuse/${kind}`)).toMatchObject({
      status,
      body: { status, code: "some_code", detail: "The cause.", field: "units" },
    });
  });

  test.each([
    [{ lines: undefined }, "lines is required."],
    [{ lines: [] }, "lines must have at least 1 item."],
    [{ lines: [{ units: "3" }] }, "lines.0.units must be a number."],
    [{ lines: [{ units: 1.5 }] }, "lines.0.units must be a whole number."],
    [{ lines: [{ units: 0 }] }, "lines.0.units must be more than 0."],
    [{ mode: "rail" }, 'mode must be "air" or "sea".'],
    [{ note: 7 }, "note must be text."],
    [{ note: "x".repeat(201) }, "note must have at most 200 characters."],
    [{ note: "a\0b" }, "note must not contain NUL or broken characters."],
    [{ eta: "soon" }, "eta must be an ISO 8601 date or time, such as 2027-01-05."],
    [{ cost: "4200" }, "cost must be a JSON object."],
    [{ cost: { amount: 4200, currency: "USD" } }, "cost.amount must be text."],
    [
      { cost: { amount: "1", currency: "ABC" } },
      "cost.currency must be an ISO 4217 code, such as USD.",
    ],
    [
      { cost: { amount: "1.005", currency: "USD" } },
      'cost.amount must be a decimal such as "4200.00", in whole USD minor units.',
    ],
  ])("%j is refused in plain words", async (fault, detail) => {
    expect((await operator.post("echo", { lines, ...fault })).body).toEqual({
      title: "Unprocessable Entity",
      status: 422,
      code: "invalid_request",
      detail,
      field: detail.split(" ")[0],
    });
  });

  test.each([
    [400, "malformed_json", () => operator.post("echo", "{broken", json)],
    [400, "malformed_url", () => operator.get("refuse/100%")],
    [400, "malformed_upload", () => operator.post("upload", cutShort, form(""))],
    [400, "malformed_upload", () => operator.post("upload", cutShort, form("; boundary=b"))],
    [401, "not_signed_in", () => shell.browser().get("me")],
    [401, "bad_token", () => operator.get("me", undefined, { authorization: "Bearer nope" })],
    [404, "route_not_found", () => operator.get("nowhere")],
    [404, "route_not_found", () => operator.post("nowhere", {})],
    [404, "route_not_found", () => operator.get("/assets/gone.js")],
    [413, "body_too_large", () => operator.post("echo", { note: "x".repeat(2 ** 20) })],
    [413, "file_too_large", () => operator.post("upload", upload(50 * 2 ** 20 + 1))],
    [415, "unsupported_media_type", () => operator.post("echo", "plain text")],
    [415, "unsupported_media_type", () => operator.post("echo", upload(1))],
    [415, "unsupported_media_type", () => operator.post("upload", {})],
    [422, "invalid_request", () => operator.post("echo", "", json)],
    [422, "invalid_request", () => operator.post("echo?limit=0", { lines })],
    [422, "invalid_request", () => operator.get(`refuse/${"x".repeat(500)}`)],
  ])("%i %s (%#)", async (status, code, request) => {
    const answer = await request();
    expect(answer).toMatchObject({ status, body: { status, code } });
    expect(answer.headers.get("content-type")).toMatch(/^application\/problem\+json/);
  });

  test("a file of exactly 50 MB is read", async () => {
    const bytes = 50 * 2 ** 20;
    expect((await operator.post("upload", upload(bytes))).body).toEqual({ bytes });
  });

  test("a crash is explained in the log alone, with no secret in either", async () => {
    await operator.post("upload", upload(1));
    const { body } = await operator.get("crash?key=hush-query");
    expect(body).toMatchObject({ status: 500, code: "internal_error" });
    expect(JSON.stringify(body)).not.toContain("fire");

    const logged = JSON.parse(shell.log.find((line) => line.includes("the disk is on fire")));
    expect(body.detail).toContain(logged.reqId);
    expect(logged.req).toMatchObject({ path: "/api/v1/crash", actorId: operator.user.id });
    expect(shell.log.join()).not.toContain("hush");
    expect(shell.log.join()).not.toContain(operator.secret);
  });
});

describe("a request with a cookie", async () => {
  const setCookies = await startSession(shell.access, operator.user.id);
  const browser = caller(shell.url, { cookie: cookieHeader(setCookies) });
  const elsewhere = "https://other.example.com";

  test.each([
    ["our own page", { origin: shell.url }],
    ["the public address", { origin: publicUrl }],
    ["a dev proxy", { origin: "http://localhost:5173", "sec-fetch-site": "same-origin" }],
    ["a program", {}],
  ])("is accepted from %s", async (_, headers) => {
    expect((await browser.post("echo", { lines }, headers)).status).toBe(200);
  });

  test.each([
    ["another site", { origin: elsewhere, "sec-fetch-site": "cross-site" }],
    ["a sibling host", { origin: elsewhere, "sec-fetch-site": "same-site" }],
    ["another port", { origin: "http://127.0.0.1:1" }],
    ["a sandboxed frame", { origin: "null" }],
    ["another site, through a proxy's Basic", { origin: elsewhere, authorization: "Basic eDp5" }],
  ])("is refused from %s, and so is signing in", async (_, headers) => {
    expect((await browser.post("echo", { lines }, headers)).body.code).toBe("cross_origin_request");
    expect((await browser.post("sign-in", {}, headers)).body.code).toBe("cross_origin_request");
  });

  test("does not fall back on it when its token is bad", async () => {
    const headers = { origin: elsewhere, authorization: "Bearer nope" };
    expect((await browser.post("echo", { lines }, headers)).body.code).toBe("bad_token");
  });

  test("keeps it from scripts, other sites and plain http", () => {
    expect(setCookies[0].split("; ")).toEqual(
      expect.arrayContaining(["HttpOnly", "SameSite=Lax", "Secure"]),
    );
  });
});

describe("the console", () => {
  test.each(["/", "/join", "/cases/SCX-2026-071", "/shipments/S.1"])(
    "%s is a page",
    async (path) => {
      const page = await shell.browser().get(path);
      expect(page).toMatchObject({ status: 200, body: "<h1>Console</h1>" });
      expect(page.headers.get("cache-control")).not.toContain("immutable");
    },
  );

  test("assets are cached for good, and API answers not at all", async () => {
    const asset = await shell.browser().get("/assets/app-1a2b.js");
    expect(asset.headers.get("cache-control")).toBe("public, max-age=31536000, immutable");
    expect((await operator.get("me")).headers.get("cache-control")).toBe("no-store");
  });

  test.each(["/assets/..%2f..%2fpackage.json", "/assets/%00", "/assets/"])(
    "%s is refused as a problem",
    async (path) => {
      const { status, body } = await shell.browser().get(path);
      expect([400, 403, 404]).toContain(status);
      expect(body.status).toBe(status);
    },
  );

  test("runs only its own scripts, in no frame, and on plain http too", async () => {
    const policy = (await shell.browser().get("/")).headers.get("content-security-policy");
    expect(policy.split(";")).toEqual(
      expect.arrayContaining(["default-src 'self'", "frame-ancestors 'none'"]),
    );
    expect(policy).not.toMatch(/script-src|upgrade-insecure-requests/);
  });
});

describe("the OpenAPI document", async () => {
  const { body: document } = await operator.get("openapi.json");
  const { schemas } = document.components;
  const ref = (id) => ({ $ref: `#/components/schemas/${id}` });

  test("describes answers as they travel", () => {
    const { responses } = document.paths["/api/v1/echo"].post;
    expect(document.openapi).toBe("3.1.0");
    expect(responses[200].content["application/json"].schema).toEqual(ref("TestOffer"));
    expect(responses.default.content["application/problem+json"].schema).toEqual(ref("Problem"));
    expect(schemas.TestOffer.properties.cost.anyOf[0]).toEqual(ref("Money"));
    expect(schemas.TestOffer.properties.eta.anyOf[0].type).toBe("string");
    expect(schemas.Money.properties.amount).toEqual({ type: "string" });
  });

  test("defines every schema that it refers to", () => {
    const targets = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)];
    const defined = Object.keys(schemas).map((id) => ref(id).$ref);
    expect(new Set(targets.map(([, target]) => target))).toEqual(new Set(defined));
  });

  test("says who may call each route", () => {
    expect(document.paths["/api/v1/users"].get["x-roles"]).toEqual(["admin"]);
    expect(document.paths["/api/v1/sign-in"].post.security).toEqual([]);
  });
});
