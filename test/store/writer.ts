// Run as a child process: journals one entry after another, printing each once it has committed.
import { appendToJournal } from "../../src/store/journal.ts";
import { openStore } from "../../src/store/open.ts";
import { event } from "./support.ts";

const { db } = await openStore(JSON.parse(process.argv[2] ?? ""));
for (let count = 1; ; count++) {
  const pair = [event("left", { count }), event("right", { count })];
  await db.transaction().execute(async (tx) => {
    for (const half of pair) await appendToJournal(tx, [half]);
  });
  console.log(`${count}`);
}
