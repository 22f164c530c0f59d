import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { appendToJournal, readStream } from "../../src/store/journal.ts";
import { takeLock } from "../../src/store/locks.ts";
import type { Store } from "../../src/store/open.ts";
import { readPage } from "../../src/store/page.ts";
import { openTestStore } from "../support/store.ts";
import { event } from "./support.ts";

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const append = (...events) => store.db.transaction().execute((tx) => appendToJournal(tx, events));
const numbersIn = async (stream) => (await readStream(store.db, stream)).map(({ seq }) => seq);

describe("the journal", () => {
  test("numbers each stream from 1, in the order given, and returns what it was given", async () => {
    const [a1, b1, a2, a3] = ["a", "b", "a", "a"].map((stream, n) =>
      event(stream, { n, text: `'Sète' "🚢" \\u0000`, nothing: null }),
    );
    await append(a1, b1, a2);
    await append();
    await append(a3);
    expect(await readStream(store.db, "a")).toEqual(
      [a1, a2, a3].map((given, index) => ({ ...given, v: 2, seq: index + 1 })),
    );
    expect(await readStream(store.db, "b")).toEqual([{ ...b1, v: 2, seq: 1 }]);
  });

  test("a rollback leaves no gap", async () => {
    const undone = store.db.transaction().execute(async (tx) => {
      await appendToJournal(tx, [event("undone")]);
      throw new Error("no");
    });
    await expect(undone).rejects.toThrow("no");
    await append(event("undone"));
    expect(await numbersIn("undone")).toEqual([1]);
  });

  test("writers that hold the stream's lock get consecutive numbers", async () => {
    const numbers = Array.from({ length: 20 }, (_, index) => index + 1);
    const write = () =>
      store.db.transaction().execute(async (tx) => {
        await takeLock(tx, "policy");
        await appendToJournal(tx, [event("policy")]);
      });
    await Promise.all(numbers.map(write));
    expect(await numbersIn("policy")).toEqual(numbers);
  });

  test.each([
    "update journal set type = 'other'",
    "delete from journal",
    "truncate journal cascade",
  ])("refuses: %s", async (statement) => {
    await expect(sql.raw(statement).execute(store.db)).rejects.toThrow("is append-only");
  });
});

describe("pages", () => {
  const page = (type, request) => {
    const query = store.db.selectFrom("journal").select("stream").where("type", "=", type);
    return readPage(store.db, query, "stream", request);
  };
  const entries = (type, streams) => streams.map((stream) => ({ ...event(stream), type }));

  test("cursors visit every row once, with only the columns asked for", async () => {
    const streams = ["p-1", "P-1", "p 1", "pé", "p🚢", "p'"];
    await append(...entries("paged", streams));

    const first = await page("paged", { limit: 3 });
    const second = await page("paged", { limit: 3, cursor: first.nextCursor });
    expect(second).toMatchObject({ total: 6, totalIsExact: true, nextCursor: null });
    expect(new Set([...first.items, ...second.items])).toEqual(
      new Set(streams.map((stream) => ({ stream }))),
    );
  });

  test("the total is exact up to 10,000", async () => {
    const streams = Array.from({ length: 10_000 }, (_, index) => `many-${index}`);
    await append(...entries("many", streams));
    expect(await page("many", { limit: 1 })).toMatchObject({ total: 10_000, totalIsExact: true });
    await append(...entries("many", ["one more"]));
    expect(await page("many", { limit: 1 })).toMatchObject({ total: 10_000, totalIsExact: false });
  });

  test.each(["not a cursor", "AA", "_w"])("the cursor %j is refused", async (cursor) => {
    await expect(page("paged", { limit: 1, cursor })).rejects.toMatchObject({
      refusal: { code: "bad_cursor" },
    });
  });
});
