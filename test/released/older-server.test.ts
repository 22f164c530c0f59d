import { expect, onTestFinished, test } from "vitest";
import { migrate, readApplied, thisRelease } from "../../src/store/migrate.ts";
import { openStore } from "../../src/store/open.ts";
import { openPostgres } from "../../src/store/postgres.ts";
import { freshStoreSettings, testServerUrl } from "../support/store.ts";

test.runIf(testServerUrl)(
  "a database is upgraded only once the older server has stopped",
  async () => {
    const settings = await freshStoreSettings();
    onTestFinished(settings.remove);
    const older = await openPostgres(settings.databaseUrl);
    const released = Object.entries(thisRelease.migrations).filter(([name]) => name < "015");
    await migrate(older.db, { version: "0.1.0", migrations: Object.fromEntries(released) });

    await expect(openStore(settings)).rejects.toThrow("older release is still connected");
    expect(await readApplied(older.db)).toHaveLength(released.length);
    await older.close();

    const together = await Promise.all([openStore(settings), openStore(settings)]);
    const applied = await readApplied(together[0].db);
    await Promise.all(together.map((store) => store.close()));
    expect(applied).toHaveLength(Object.keys(thisRelease.migrations).length);
  },
);
