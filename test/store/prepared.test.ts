import { afterAll, expect, test } from "vitest";
import { runOnce, runPrepared } from "../../src/store/prepared.ts";
import { openTestStore } from "../support/store.ts";

const store = await openTestStore();
afterAll(store.close);

test("a statement that is run once never takes the kept plan of the same text", () =>
  store.db.transaction().execute(async (tx) => {
    const text = "select $1::int as twin";
    await runPrepared(tx, text, 1);
    await runOnce(tx, text, 2);

    const uses = `select (generic_plans + custom_plans)::int as uses
                  from pg_prepared_statements where strpos(statement, $1) > 0`;
    expect(await runOnce(tx, uses, text)).toEqual([{ uses: 1 }]);
  }));
