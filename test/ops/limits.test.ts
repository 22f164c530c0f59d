import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";
import { zipSync } from "fflate";
import { pino } from "pino";
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { xlsx } from "../../bench/limits/files.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { readableBytes } from "../../src/desk/imports/readable-bytes.ts";
import { minuteMs } from "../../src/domain/time.ts";
import { fileLimits } from "../../src/feeds/limits.ts";
import { readShipments } from "../../src/feeds/shipments/read.ts";
import { trackingLimits } from "../../src/feeds/tracking/limits.ts";
import { apiRoutes } from "../../src/http/api.ts";
import { Allowance, holdUploadSlotUntil } from "../../src/http/capacity.ts";
import { buildServer } from "../../src/http/server.ts";
import { receiveUpload } from "../../src/http/uploads.ts";
import { caller, startShell } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

const megabyte = 1024 * 1024;
const asJson = { "content-type": "application/json" };
const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);

/** Each upload that is being read, by its file's name, with the function that ends its work. */
const reading = new Map();

function testRoutes(api) {
  const config = { permission: "read" };
  api.post("/take", { config }, () => ({}));
  api.post("/read", { config, schema: { consumes: ["multipart/form-data"] } }, async (request) => {
    const { fileName } = await receiveUpload(request);
    if (fileName === "bad") throw new Error("The reader broke.");
    holdUploadSlotUntil(request, new Promise((resolve) => reading.set(fileName, resolve)));
    return {};
  });
}

const store = await openTestStore();
const shell = await startShell({ db: store.db, routes: [testRoutes] });
const user = await shell.withToken("operator");
afterAll(() => shell.server.close().finally(store.close));
afterEach(() => {
  vi.useRealTimers();
  for (const end of reading.values()) end();
  reading.clear();
});

function form(name, bytes, fields = []) {
  const body = new FormData();
  for (const [key, value] of fields) body.append(key, value);
  body.append("file", new Blob([new Uint8Array(bytes)]), name);
  return body;
}

async function anotherServer(env) {
  const { access } = shell;
  const logger = pino({ enabled: false });
  const server = await buildServer({
    ...readSettings({ SCX_DATA_DIR: tmpdir(), ...env }),
    access,
    logger,
    routes: apiRoutes({ access }),
  });
  onTestFinished(() => server.close());
  return server.listen({ host: "127.0.0.1", port: 0 });
}

/** States a length and sends none of it. It resolves once the server has seen the headers. */
async function announce(path, bytes, headers) {
  const sent = request(`${shell.url}/api/v1/${path}`, {
    method: "POST",
    agent: false,
    headers: {
      "content-type": "multipart/form-data; boundary=b",
      "content-length": bytes,
      expect: "100-continue",
      ...headers,
    },
  }).on("error", () => {});
  onTestFinished(() => void sent.destroy());
  const refusal = new Promise((resolve) => sent.on("response", (answer) => resolve(json(answer))));
  await once(sent, "continue");
  return { refusal, hangUp: () => sent.destroy() };
}

describe("a body", () => {
  test("may be nested 64 deep, and no deeper", async () => {
    expect((await user.post("take", nested(64), asJson)).status).toBe(200);
    for (const levels of [65, 400_000]) {
      const { body } = await user.post("take", nested(levels), asJson);
      expect(body).toMatchObject({ status: 413, code: "nested_too_deeply" });
    }
  });

  test("that says it is too large is refused before it is sent", async () => {
    const { refusal } = await announce("read", 4000 * megabyte, user.headers);
    expect(await refusal).toMatchObject({ status: 413, code: "file_too_large" });
  });

  test.each([
    ["too_many_files", [["other", new Blob(["a"])]]],
    ["too_many_fields", Array(21).fill(["sheet", "A"])],
    ["field_too_large", [["mapping", "x".repeat(49 * 1024)]]],
  ])("of a form is refused with %s", async (code, fields) => {
    expect((await user.post("read", form("a", 1, fields))).body).toMatchObject({
      status: 413,
      code,
    });
  });
});

test("a row that never ends is refused for its width, before the rest of it is read", async () => {
  // Read to its end, this would be refused for the quote that is left open.
  const endless = Buffer.from(`${",".repeat(megabyte)}"`);
  await expect(readShipments(endless, {}, {})).rejects.toThrow("more than 500 columns");
});

test("a workbook with one far row is refused before the rows above it are made", async () => {
  const far = xlsx('<row r="900000000"><c r="A1"><v>1</v></c></row>');
  await expect(readShipments(Buffer.from(far), {}, {})).rejects.toThrow("more than 250,000 rows");
});

describe("large files at once", () => {
  test("are read in turn, while a small one goes ahead", async () => {
    await user.post("read", form("first", 9 * megabyte));
    const second = user.post("read", form("second", 9 * megabyte));
    await expect.poll(() => shell.server.reading.waiting).toBe(1);
    await user.post("read", form("small", 100_000));
    expect([...reading.keys()]).toEqual(["first", "small"]);

    reading.get("first")();
    expect((await second).status).toBe(200);
  });

  test("lose no turn to a reader that breaks, or to a sender who leaves", async () => {
    expect((await user.post("read", form("bad", 9 * megabyte))).status).toBe(500);
    await user.post("read", form("first", 9 * megabyte));

    const leaving = new AbortController();
    const options = { method: "POST", headers: user.headers, signal: leaving.signal };
    fetch(`${shell.url}/api/v1/read`, { ...options, body: form("gone", 9 * megabyte) }).catch(
      () => {},
    );
    await expect.poll(() => shell.server.reading.waiting).toBe(1);
    leaving.abort();
    await expect.poll(() => shell.server.reading.waiting).toBe(0);

    reading.get("first")();
    await user.post("read", form("last", 9 * megabyte));
    expect([...reading.keys()]).toEqual(["first", "last"]);
  });

  test("are weighed by what they unzip to", async () => {
    const zip = Buffer.from(zipSync({ "sheet.xml": new Uint8Array(9 * megabyte) }));
    expect(await readableBytes(zip)).toBe(9 * megabyte);
    expect(await readableBytes(zip.subarray(0, 100))).toBe(100);
  });

  test("from strangers keep out neither users nor small messages", async () => {
    const slow = [];
    for (let count = 0; count < 10; count += 1)
      slow.push(await announce("webhooks/a", 10 * megabyte));
    const webhook = (bytes) => shell.browser().post("webhooks/a", "x".repeat(bytes));

    const refused = await webhook(megabyte);
    expect(refused.body).toMatchObject({ status: 503, code: "server_busy" });
    expect(refused.headers.get("retry-after")).toBe("30");
    expect((await webhook(1000)).body.code).not.toBe("server_busy");
    expect((await user.post("read", form("ours", megabyte))).status).toBe(200);

    slow[0].hangUp();
    await expect.poll(async () => (await webhook(megabyte)).body.code).not.toBe("server_busy");
  });

  test("give back what they took only once", () => {
    const allowance = new Allowance(10);
    const giveBack = allowance.take(10);
    giveBack();
    giveBack();
    expect(allowance.take(11)).toBeNull();
  });
});

test("requests are counted by user, strangers by address, and monitors not at all", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const url = await anotherServer({ SCX_RATE_LIMIT: "3" });
  async function four(headers, path = "me") {
    const statuses = [];
    while (statuses.length < 4) statuses.push((await caller(url, headers).get(path)).status);
    return statuses;
  }

  expect(await four({ authorization: "Bearer nope" })).toEqual([401, 401, 401, 429]);
  expect(await four(user.headers)).toEqual([200, 200, 200, 429]);
  expect(await four((await shell.withToken("viewer")).headers)).toEqual([200, 200, 200, 429]);
  for (const path of ["/api/health", "/api/ready"]) {
    expect(await four({}, path)).toEqual([200, 200, 200, 200]);
  }

  const { body, headers } = await caller(url, user.headers).get("me");
  expect(headers.get("retry-after")).toBe("60");
  expect(body).toMatchObject({
    code: "too_many_requests",
    detail: "This is over the limit of 3 requests a minute, and nothing was done. Wait 60 seconds.",
  });
  vi.setSystemTime(Date.now() + minuteMs);
  expect((await caller(url, user.headers).get("me")).status).toBe(200);
});

describe("wrong passwords", () => {
  async function guess(url, email, from) {
    const headers = { "x-forwarded-for": from };
    return (await caller(url, headers).post("sign-in", { email, password: "a guess" })).status;
  }
  const tenTimes = (attempt) => Promise.all(Array.from({ length: 10 }, (_, at) => attempt(at)));

  test("are counted over all servers, whatever address the guesser claims", async () => {
    const urls = [shell.url, await anotherServer({})];
    const attempt = (at) => guess(urls[at % 2], "a@example.com", `192.0.2.${at}`);
    expect(await tenTimes(attempt)).toEqual(Array(10).fill(401));
    expect([await attempt(10), await attempt(11)]).toEqual([429, 429]);
  });

  test("behind a trusted proxy are counted by the address that it saw", async () => {
    const url = await anotherServer({ SCX_TRUSTED_PROXIES: "10.0.0.0/8, 127.0.0.1" });
    const attempt = (at) => guess(url, "b@example.com", `192.0.2.${at}, 2001:db8::${at + 1}`);
    expect(await tenTimes(attempt)).toEqual(Array(10).fill(401));
    expect(await attempt(10)).toBe(429);
    expect(await guess(url, "b@example.com", "198.51.100.7")).toBe(401);
  });
});

test.each([
  ["SCX_TRUSTED_PROXIES", "true"],
  ["SCX_TRUSTED_PROXIES", "0.0.0.0/0"],
  ["SCX_TRUSTED_PROXIES", "10.0.0.0/33"],
  ["SCX_RATE_LIMIT", "0"],
  ["SCX_RATE_LIMIT", "1,000"],
  ["SCX_DRAIN_SECONDS", "5s"],
])("%s=%s is refused by name", (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(`${name} must be`);
});

test("the manual states each limit of the readers", async () => {
  const figures = (await readFile("docs/limits.md", "utf8")).match(/\d[\d,]*\d( MB)?/g);
  for (const [name, limit] of [fileLimits, trackingLimits].flatMap(Object.entries)) {
    const stated = /bytesMax/i.test(name) ? `${limit / megabyte} MB` : limit.toLocaleString("en");
    expect(figures, name).toContain(stated);
  }
});
