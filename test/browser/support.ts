import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { caller, password } from "../support/http.ts";
import { freshEmbeddedSettings } from "../support/store.ts";

export const phone = { viewport: { width: 390, height: 844 } };

/** The built command, until the test ends. It is ready once it has printed its link. */
export async function startScx(args: string[], env = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), "scx-browser-"));
  const child = spawn(process.execPath, ["dist/cli.js", ...args, "--port", "0"], {
    env: { ...process.env, SCX_DATA_DIR: dataDir, ...env },
  });
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  onTestFinished(async () => {
    child.kill();
    await closed;
    await rm(dataDir, { recursive: true, force: true });
  });

  for await (const line of createInterface(child.stdout)) {
    const link = /http:\S+#\S+/.exec(line)?.[0];
    if (!link) continue;
    child.stdout.resume();
    return { link, url: new URL(link).origin, dataDir, log: () => log };
  }
  throw new Error(`scx ${args.join(" ")} stopped before it printed a link:\n${log}`);
}

/** A page in Chromium. A script error or a breach of the content security policy fails the test. */
export async function openPage(options: BrowserContextOptions = {}) {
  const executablePath = process.env.SCX_TEST_CHROMIUM ?? "/usr/bin/chromium";
  const browser = await chromium.launch({ executablePath });
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    timezoneId: "Europe/Amsterdam",
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(45_000);

  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

/** Calls the API as whoever the page is signed in as. */
export async function apiOf(page: Page) {
  const cookies = await page.context().cookies();
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  return caller(new URL(page.url()).origin, { cookie });
}

/** `scx demo`, entered through its link and showing the queue. */
export async function openDemo(options: BrowserContextOptions = {}, flags: string[] = []) {
  const [server, page] = await Promise.all([startScx(["demo", ...flags]), openPage(options)]);
  await page.goto(server.link);
  await page.getByRole("heading", { name: "Queue" }).waitFor();
  return { ...server, page };
}

/** An empty `scx serve`, with its first admin signed in and looking at the queue. */
export async function openWorkspace(env = {}, options: BrowserContextOptions = {}) {
  // A store that is made from nothing takes seconds, and the newcomer's test tries that.
  const { dataDir, remove } = await freshEmbeddedSettings();
  onTestFinished(remove);
  const starting = startScx(["serve"], { SCX_DATA_DIR: dataDir, ...env });
  const [server, page] = await Promise.all([starting, openPage(options)]);
  const token = new URL(server.link).hash.slice(1);
  const data = { token, password, email: "admin@example.com", name: "First admin" };
  await page.request.post(`${server.url}/api/v1/join`, { data, failOnStatusCode: true });
  await page.goto(server.url);
  await page.getByRole("heading", { name: "Queue" }).waitFor();
  return { ...server, page, admin: await apiOf(page) };
}

export function button(within: Page | Locator, name: string) {
  return within.getByRole("button", { name, exact: true });
}

export async function actAs(page: Page, role: "Operator" | "Manager" | "Admin") {
  await page.getByRole("radiogroup", { name: "Act as" }).getByText(role).click();
  await page.getByRole("radio", { name: role, checked: true }).waitFor({ state: "attached" });
}

/** Colours fade from one theme to the other, and halfway their contrast means nothing. */
async function waitForFades(page: Page) {
  const fading = () => document.getAnimations().some((each) => each instanceof CSSTransition);
  await expect.poll(() => page.evaluate(fading)).toBe(false);
}

/** The page as it stands has no serious violation in either theme, and fits a phone's width. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    await waitForFades(page);
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect(serious, colorScheme).toEqual([]);
  }

  const viewport = page.viewportSize();
  await page.setViewportSize(phone.viewport);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await expect.poll(width, { timeout: 10_000 }).toBeLessThanOrEqual(phone.viewport.width);
  await page.setViewportSize(viewport);
}
