import { expect, test } from "vitest";
import { checkSavedEntries } from "../../src/settings/try-out.ts";
import { viewSettings } from "../../src/settings/view.ts";
import { ok } from "../support/world.ts";
import { patiently, shareDesk } from "./shared-desk.ts";

const { desk, anthropic, env, another, connect } = await shareDesk();
const { admin, user, save, entry } = desk;

test("the agent is set up from its form, for every server, and takes a case with no restart", async () => {
  const isReady = async () => (await ok(admin.get("/api/agent/health"))).configured;
  await save("agent", undefined, "anthropic", { apiKey: "hush-wrong" });
  expect((await desk.test("agent"))[0].message).toContain("did not accept the API key");
  await save("agent", undefined, "anthropic", { apiKey: ` ${anthropic.apiKey}\n` });
  expect(await isReady()).toBe(false);
  expect(await desk.test("agent")).toMatchObject([{ status: "ok" }]);
  await save("agent", undefined, "anthropic", { budget: "2.50" });
  expect(await isReady()).toBe(true);

  const { settings } = await another();
  expect(await checkSavedEntries(settings)).toMatchObject([
    { check: "agent", status: "ok", detail: expect.stringContaining("USD 2.50") },
  ]);
  await ok(admin.post("agent/sessions", { caseId: (await desk.cardFor("manual")).caseId }));
  await expect
    .poll(async () => (await entry("agent")).outcomes, patiently)
    .toMatchObject([{ part: "Calls to Anthropic" }]);
  await save("agent");
  expect(await isReady()).toBe(false);
});

test("what the host sets wins, and shows as fixed", async () => {
  await save("company", undefined, "company", {
    companyName: "Example Pumps",
    timeZone: "Asia/Tokyo",
  });
  expect(await ok(admin.get("workspace"))).toMatchObject({
    companyName: "Example Pumps",
    timeZone: "Asia/Tokyo",
  });
  await connect("both");

  const file = {
    timeZone: "Europe/Paris",
    connectors: { both: { type: "http", url: "http://127.0.0.1:9", headers: { Key: "hush" } } },
  };
  const { settings, services } = await another({
    file,
    env: { ...env, ANTHROPIC_API_KEY: "hush-key" },
  });
  expect(services).toMatchObject({ companyName: "Example Pumps", timeZone: "Europe/Paris" });
  expect(services.connectors.map(({ profile }) => profile.endpoint)).toEqual([
    null,
    "http://127.0.0.1:9",
    null,
  ]);

  const view = await viewSettings(settings, user);
  const section = (id) => view.sections.find((each) => each.id === id);
  expect(section("connectors").entries).toMatchObject([
    { isFixed: true, allowed: ["test"] },
    { isFixed: false, problem: expect.stringContaining("not used") },
  ]);
  expect(section("agent").kinds[0].fields.map(({ isFixed }) => isFixed)).toEqual([true, false]);
  expect(JSON.stringify(view)).not.toContain("hush");
});
