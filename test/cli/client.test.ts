import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, expect, test } from "vitest";
import { apiClient } from "../../src/cli/client.ts";
import { startShell } from "../support/http.ts";
import { openTestStore } from "../support/store.ts";

const store = await openTestStore();
const shell = await startShell({ db: store.db });
const { secret: token, user } = await shell.withToken("viewer");
const client = apiClient({ url: shell.url, token });
afterAll(() => shell.server.close().finally(store.close));

async function clientOf(handler, onTestFinished) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return apiClient({ url: `http://127.0.0.1:${server.address().port}`, token });
}

test("sends and reads JSON as the token's user", async () => {
  expect(await client.get("/me")).toMatchObject({ user });
  expect(await client.post("/tokens", { name: "Nightly" })).toMatchObject({ name: "Nightly" });
});

test("a problem keeps the server's words, code and field", async () => {
  await expect(client.post("/tokens", {})).rejects.toMatchObject({
    message: "name is required.",
    code: "invalid_request",
    field: "name",
  });
});

test("with no token, it says how to get one", () => {
  expect(() => apiClient({ url: shell.url })).toThrow("scx token create");
});

test("another program's answer points at SCX_URL", async ({ onTestFinished }) => {
  const stranger = await clientOf((_, response) => response.end("<html>"), onTestFinished);
  await expect(stranger.get("/me")).rejects.toThrow(/answered 200, but not as .* Check SCX_URL/);
});

test("no answer points at the server", async ({ onTestFinished }) => {
  const silent = await clientOf((request) => request.socket.destroy(), onTestFinished);
  await expect(silent.get("/me")).rejects.toThrow(/No answer from .* `scx serve` is running/);
});
