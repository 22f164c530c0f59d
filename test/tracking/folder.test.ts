import { appendFile, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { watchedFolders } from "../../src/desk/tracking/watch-folders.ts";
import { minuteMs } from "../../src/domain/time.ts";
import { DropFolder } from "../../src/feeds/drop-folder.ts";
import { trackingMessage } from "../support/tracking-messages.ts";
import { ok } from "../support/world.ts";
import { openTrackingWorld } from "./support.ts";

const world = await openTrackingWorld();
afterAll(world.close);

const quietMs = 5000;

async function newFolder(settings = {}) {
  const path = await mkdtemp(join(tmpdir(), "scx-drop-"));
  onTestFinished(() => rm(path, { recursive: true, force: true }));
  const tracking = { folders: { edi: { path, quietSeconds: quietMs / 1000, ...settings } } };
  let nowMs = Date.now();

  return {
    path,
    drop: (name: string, content) => writeFile(join(path, name), content),
    list: (subfolder: string) => readdir(join(path, subfolder)).catch(() => []),
    watcher: () => watchedFolders({ ...world.services, tracking })[0],
    /** So much time passes, and then each of these servers looks once. */
    after(ms: number, ...watchers: DropFolder[]) {
      nowMs += ms;
      return Promise.all(watchers.map((watcher) => watcher.collect(nowMs)));
    },
  };
}

async function lateNews(format = "x12-315") {
  const shipment = await world.tracked(format);
  const bytes = trackingMessage(format, "delay", { reference: shipment.number });
  return { bytes, caseIds: async () => (await shipment.read()).caseIds };
}

test("a file is taken once it is quiet, and a name can be used again", async () => {
  const folder = await newFolder();
  const watcher = folder.watcher();
  for (const news of [await lateNews(), await lateNews("iftsta")]) {
    await folder.drop("status.edi", news.bytes);
    await folder.after(0, watcher);
    await folder.after(quietMs - 1, watcher);
    expect(await news.caseIds()).toHaveLength(0);
    await folder.after(1, watcher);
    expect(await news.caseIds()).toHaveLength(1);
  }
  expect(await folder.list("done")).toHaveLength(2);
  expect((await folder.list("")).sort()).toEqual(["done", "reading"]);
});

test("a file that is not UTF-8 is read once its folder names the encoding", async () => {
  const news = await lateNews();
  const latin1 = Buffer.from(news.bytes.toString().replace("SE*", "K1*Sète~SE*"), "latin1");
  for (const [encoding, outcome, cases] of [
    [undefined, "unreadable", 0],
    ["windows-1252", "done", 1],
  ] as const) {
    const folder = await newFolder({ encoding });
    const watcher = folder.watcher();
    await folder.drop("status.edi", latin1);
    await folder.after(0, watcher);
    await folder.after(quietMs, watcher);
    expect(await folder.list(outcome)).toContainEqual(expect.stringMatching(/status.edi$/));
    expect(await news.caseIds()).toHaveLength(cases);
  }
});

test.each(["x12-315", "iftsta", "dcsa"])("half of a %s file waits for the rest", async (format) => {
  const [folder, news] = [await newFolder(), await lateNews(format)];
  const watcher = folder.watcher();
  const cut = news.bytes.length - 45;
  await folder.drop("slow", news.bytes.subarray(0, cut));
  await folder.after(0, watcher);
  await folder.after(9 * minuteMs, watcher);
  expect(await folder.list("")).toContain("slow");

  await appendFile(join(folder.path, "slow"), news.bytes.subarray(cut));
  await folder.after(0, watcher);
  await folder.after(quietMs, watcher);
  expect(await news.caseIds()).toHaveLength(1);
});

test("a transfer that never finishes is read for what it has, with a warning", async () => {
  const [folder, news] = [await newFolder(), await lateNews()];
  const watcher = folder.watcher();
  await folder.drop("stalled.edi", news.bytes.subarray(0, news.bytes.indexOf("GE*")));
  await folder.after(0, watcher);
  await folder.after(10 * minuteMs, watcher);
  const [message] = (await ok(world.operator.get("tracking/messages"))).items;
  expect(message).toMatchObject({ channel: "folder", sender: "edi", fileName: "stalled.edi" });
  expect(message.warnings.join()).toContain("IEA");
  expect(await news.caseIds()).toHaveLength(1);
});

test("temporary names and links are left alone", async () => {
  const [folder, news] = [await newFolder(), await lateNews()];
  const watcher = folder.watcher();
  for (const name of [".hidden", "a.edi.filepart", "b.TMP"]) await folder.drop(name, news.bytes);
  await symlink(join(folder.path, ".hidden"), join(folder.path, "link.edi"));
  await folder.after(0, watcher);
  await folder.after(20 * minuteMs, watcher);
  expect(await news.caseIds()).toHaveLength(0);
});

test("an unreadable file is set aside with its cause, and holds up no other", async () => {
  const [folder, news] = [await newFolder(), await lateNews()];
  const watcher = folder.watcher();
  await folder.drop("a-invoice.pdf", "%PDF-1.7");
  await folder.drop("b.edi", news.bytes);
  await folder.after(0, watcher);
  await folder.after(quietMs, watcher);

  const [file, note] = (await folder.list("unreadable")).sort();
  expect([file, note]).toEqual([expect.stringMatching(/_a-invoice\.pdf$/), `${file}.why.txt`]);
  const [{ reason }] = (await ok(world.operator.get("tracking/messages?status=unreadable"))).items;
  expect(await readFile(join(folder.path, "unreadable", note), "utf8")).toBe(`${reason}\n`);
  expect(await news.caseIds()).toHaveLength(1);
});

test("servers that share a folder take each file once", async () => {
  const folder = await newFolder();
  const taken = [];
  const take = async (name) => taken.push(name) && null;
  const watchers = [1, 2, 3].map(() => new DropFolder(folder.path, quietMs, take));
  const names = Array.from({ length: 30 }, (_, index) => `${100 + index}.edi`);
  for (const name of names) await folder.drop(name, name);
  await folder.after(0, ...watchers);
  await folder.after(quietMs, ...watchers);
  expect(taken.sort()).toEqual(names);
  expect(await folder.list("done")).toHaveLength(30);
});

test("a file whose server died while reading it is finished by another", async () => {
  const [folder, news] = [await newFolder(), await lateNews()];
  const dying = new DropFolder(folder.path, 0, () => Promise.reject(new Error("Gone")));
  await folder.drop("status.edi", news.bytes);
  await expect(folder.after(0, dying)).rejects.toThrow("Gone");

  const survivor = folder.watcher();
  await folder.after(1000, survivor);
  expect(await folder.list("reading")).toHaveLength(1);
  await folder.after(2 * minuteMs, survivor);
  expect(await news.caseIds()).toHaveLength(1);
  expect(await folder.list("reading")).toEqual([]);
});

test("a file that grows while it is read is read again", async () => {
  const folder = await newFolder();
  const read = [];
  const watcher = new DropFolder(folder.path, 0, async (_, bytes) => {
    const [claimed] = await folder.list("reading");
    if (read.push(String(bytes)) === 1)
      await appendFile(join(folder.path, "reading", claimed), " more");
    return null;
  });
  await folder.drop("status.edi", "some");
  await folder.after(0, watcher);
  await folder.after(5 * minuteMs, watcher);
  expect(read).toEqual(["some", "some more"]);
});
