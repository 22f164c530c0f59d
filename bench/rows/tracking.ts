import assert from "node:assert/strict";
import type pg from "pg";
import { readTracking } from "../../src/feeds/tracking/read-tracking.ts";
import { atMost, type Figure, median, seconds, timed, whole } from "../support/figures.ts";
import { importFile, withDatabase, withServer, withWorkspace } from "../support/product.ts";
import { importShipments } from "../support/sheets.ts";
import { statusMessages } from "../support/x12.ts";

const shipmentCount = 10_000;
const lateOneIn = 10;
const rounds = 3;

export async function tracking(): Promise<Figure[]> {
  const message = Buffer.from(
    statusMessages(shipmentCount, (number) => (number % lateOneIn === 0 ? 40 : 25)),
  );
  const samples = [];
  for (let round = 0; round < rounds; round += 1) samples.push(await playRound(message));
  const [oursMs, bareMs] = [
    median(samples.map((it) => it.oursMs)),
    median(samples.map((it) => it.bareMs)),
  ];
  const readingMs = median(samples.map((it) => it.readingMs));

  const events = 2 * shipmentCount;
  return [
    {
      work: `${whole(events)} tracking events into ${whole(shipmentCount / lateOneIn)} cases`,
      measured:
        `${seconds(oursMs)} (${whole((events * 1000) / oursMs)} a second); a bulk insert ` +
        `${seconds(bareMs)}, after ${seconds(readingMs)} to read them`,
      target: atMost(4, oursMs / bareMs),
    },
  ];
}

function playRound(message: Buffer) {
  return withWorkspace({ store: "postgres" }, async (workspace) => {
    const oursMs = await withServer(workspace, async (server) => {
      await importShipments(server, { until: shipmentCount }, () => 20);
      await withDatabase(workspace, (client) => client.query("analyze"));
      return timed(async () => {
        const { casesOpened } = await importFile(server, message);
        assert.equal(casesOpened, shipmentCount / lateOneIn);
      });
    });

    let events: object[] = [];
    const readingMs = await timed(() => {
      ({ events } = readTracking(message, {}));
    });
    const bareMs = await withDatabase(workspace, (client) => bareInsertMs(client, events));
    return { oursMs, readingMs, bareMs };
  });
}

/** The events, already read, as JSON rows under a primary key. */
async function bareInsertMs(client: pg.Client, events: object[]): Promise<number> {
  await client.query("create table bare (id bigserial primary key, event jsonb not null)");
  return timed(async () => {
    const insert = "insert into bare (event) select jsonb_array_elements($1::jsonb)";
    const { rowCount } = await client.query(insert, [JSON.stringify(events)]);
    assert.equal(rowCount, 2 * shipmentCount);
  });
}
