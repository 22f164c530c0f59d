import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";

/** PostgreSQL ends each statement's answer with ReadyForQuery: "Z", and a length of 5. */
const readyForQuery = Buffer.from([0x5a, 0, 0, 0, 5]);

/** Passes connections on to the database, and notes when it answers a statement or a sign-in. */
export async function countingProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const statementTimesMs: number[] = [];

  const server = createServer((client) => {
    const database = connect(Number(target.port), target.hostname);
    database.on("data", (answer: Buffer) => {
      if (answer.includes(readyForQuery)) statementTimesMs.push(performance.now());
    });
    client.on("error", () => database.destroy());
    database.on("error", () => client.destroy());
    client.pipe(database).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const url = new URL(target);
  url.port = String((server.address() as AddressInfo).port);
  return { url: url.href, statementTimesMs, close: () => void server.close() };
}
