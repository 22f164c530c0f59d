import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pino } from "pino";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { firstAdminLink } from "../../src/access/invitations.ts";
import { newSecret } from "../../src/access/secrets.ts";
import { hostOf, readConfig } from "../../src/cli/config.ts";
import { openDemoWorkspace } from "../../src/cli/demo-workspace.ts";
import { serveWorkspace } from "../../src/cli/serving.ts";
import { readSettings } from "../../src/cli/settings.ts";
import { openWorkspace as openServices } from "../../src/cli/workspace.ts";
import { openNotary } from "../../src/evidence/log/notary.ts";
import { databaseClock } from "../../src/store/clock.ts";
import { spawnCli } from "../support/cli.ts";
import { caller, password } from "../support/http.ts";
import { emptyDataDir, freshEmbeddedSettings, openTestStore } from "../support/store.ts";

const laptop = { viewport: { width: 1280, height: 720 } };
const phone = { viewport: { width: 390, height: 844 } };

/** The built command, until the test ends. It is ready once it has printed its link. */
export async function startScx(args: string[], env = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), "scx-browser-"));
  const child = spawnCli([...args, "--port", "0"], { SCX_DATA_DIR: dataDir, ...env });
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

// Starting the command takes seconds, so a test that needs no flag, and no setting but SCX_CONFIG,
// gets the same server inside this process, on a borrowed store.

const log = pino({ enabled: false });
const address = { host: "127.0.0.1", port: 0 };

async function serveDemo() {
  const store = await openTestStore();
  const demo = await openDemoWorkspace(store, log);
  const token = newSecret();
  const { url, stop } = await serveWorkspace(demo, { ...address, demo: { ...demo, token } });
  demo.clock.run();
  onTestFinished(() => stop().finally(demo.closeCarrier).finally(store.close));
  return { url, link: `${url}/demo#${token}` };
}

async function serveEmptyWorkspace(env: object) {
  const [store, { dataDir, remove }] = [await openTestStore(), await emptyDataDir()];
  const settings = readSettings({ SCX_DATA_DIR: dataDir, ...env });
  const config = await readConfig(settings.configPath);
  const notary = await openNotary(settings);
  const host = hostOf(settings, config, {});
  const parts = { ...config, host, store, clock: databaseClock, log, notary };
  const workspace = await openServices(parts);
  const { url, access, stop } = await serveWorkspace(workspace, { ...settings, ...address });
  onTestFinished(() => stop().finally(store.close).finally(remove));
  return { url, db: store.db, link: `${url}${await firstAdminLink(access)}` };
}

async function startScxServe(env: object) {
  const { dataDir, remove } = await freshEmbeddedSettings();
  onTestFinished(remove);
  return startScx(["serve"], { SCX_DATA_DIR: dataDir, ...env });
}

/** The headless shell is preferred, because it draws no toolbar around each page. */
const executablePath =
  process.env.SCX_TEST_CHROMIUM ??
  ["/usr/bin/chromium-headless-shell"].find(existsSync) ??
  "/usr/bin/chromium";

/** A test's page lives for seconds, too briefly to repay the full optimising of its scripts. */
const chromiumFlags = ["--disable-gpu", "--js-flags=--no-turbofan --single-threaded-gc"];

/** One Chromium serves every test of a worker, and ends with it. Each page has a new profile. */
let browser: Promise<Browser> | undefined;

/** A page in Chromium. A script error or a breach of the content security policy fails the test. */
export async function openPage(options: BrowserContextOptions = {}) {
  browser ??= chromium.launch({ executablePath, args: chromiumFlags });
  const context = await (await browser).newContext({
    ...laptop,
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
    await context.close();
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
  const server = await (flags.length > 0 ? startScx(["demo", ...flags]) : serveDemo());
  const page = await openPage(options);
  await page.goto(server.link);
  await page.getByRole("heading", { name: "Queue" }).waitFor();
  return { ...server, page };
}

/** A file for SCX_CONFIG, until the test ends. */
export async function configFile(config: object) {
  const folder = await mkdtemp(join(tmpdir(), "scx-config-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "scx.json"), JSON.stringify(config));
  return join(folder, "scx.json");
}

/** An empty `scx serve`, with its first admin signed in and looking at the queue. */
export async function openWorkspace(env = {}, options: BrowserContextOptions = {}) {
  const needsCommand = Object.keys(env).some((name) => !/^SCX_(CONFIG|ALLOW_)/.test(name));
  const server = await (needsCommand ? startScxServe(env) : serveEmptyWorkspace(env));
  const page = await openPage(options);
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

/** A theme changes only colours, so these are the rules that can differ from one to the other. */
const colourRules = ["color-contrast", "link-in-text-block"];

/** This runs in the page. Axe would spend a third of its time parsing the same few colours. */
function rememberParsedColours() {
  const { prototype } = window.axe.commons.color.Color;
  const { parseString } = prototype;
  const parsed = new Map();
  prototype.parseString = function (text: string) {
    if (!parsed.has(text)) {
      const { r, g, b, alpha } = parseString.call(this, text);
      parsed.set(text, { r, g, b, alpha });
    }
    return Object.assign(this, parsed.get(text));
  };
}

const require = createRequire(import.meta.url);
const axeSource = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");

/** Loading axe costs as much as running it, so a page keeps it from one check to the next. */
async function violationsOn(page: Page, runOnly?: string[]) {
  if (!(await page.evaluate(() => "axe" in window))) {
    await page.evaluate(axeSource);
    await page.evaluate(rememberParsedColours);
  }
  const options = { resultTypes: ["violations"], ...(runOnly && { runOnly }) };
  return page.evaluate(async (given) => (await window.axe.run(given)).violations, options);
}

/** This runs in the page. It names what should be seen whole without scrolling, and is not. */
function whatIsCut() {
  const { scrollWidth, clientWidth } = document.documentElement;
  const cut = [...document.querySelectorAll("table")]
    .filter((table) => table.scrollWidth > (table.parentElement?.clientWidth ?? 0) + 1)
    .map((table) => table.ariaLabel ?? table.textContent.slice(0, 80));
  const action = document.querySelector("[aria-label='Next step'] .mantine-Button-root");
  const isBelow = action && action.getBoundingClientRect().bottom + scrollY > innerHeight;
  if (isBelow) cut.push("the case's main action");
  if (scrollWidth > clientWidth) cut.push("the page");
  return cut;
}

async function expectNoViolation(page: Page, runOnly?: string[]) {
  await waitForFades(page);
  const serious = (await violationsOn(page, runOnly))
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(serious, await themeOf(page)).toEqual([]);
}

const themeOf = (page: Page) => page.locator("html").getAttribute("data-mantine-color-scheme");

async function changeTheme(page: Page) {
  const colorScheme = (await themeOf(page)) === "dark" ? "light" : "dark";
  await page.emulateMedia({ colorScheme });
  await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
}

/**
 * The page as it stands has no serious violation in either theme, and fits a laptop and a phone.
 * It is left in the other theme, since each change draws all of it again.
 */
export async function expectAccessible(page: Page) {
  await expectNoViolation(page);
  await changeTheme(page);
  await expectNoViolation(page, colourRules);

  const viewport = page.viewportSize();
  for (const size of [laptop, phone]) {
    await page.setViewportSize(size.viewport);
    await expect.poll(() => page.evaluate(whatIsCut), { timeout: 10_000 }).toEqual([]);
  }
  await page.setViewportSize(viewport);
}
