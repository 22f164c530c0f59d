import { x12 } from "../../test/support/tracking-messages.ts";
import { range } from "../support/figures.ts";
import { importFile, type Running } from "../support/product.ts";
import { statusMessages } from "../support/x12.ts";
import { csv, nested, sheetXml, table, xlsx } from "./files.ts";

type Body = string | Uint8Array;

export interface Trial {
  name: string;
  make(): Body;
  /** Answers with `accepted`, or with the code of the refusal. */
  send(server: Running, body: Body): Promise<string>;
  atOnce?: number;
  /** Every answer must be one of these, and at least one must be the first. */
  expected: string[];
}

const megabyte = 1024 * 1024;
const webhookSecret = "a secret for the trials";
export const config = {
  tracking: { webhooks: { edi: { type: "shippo", secret: webhookSecret } } },
};

async function post(url: string, headers: Record<string, string>, body: Body | FormData) {
  const answer = await fetch(url, { method: "POST", headers, body });
  const { code } = (await answer.json()) as { code?: string };
  return code ?? "accepted";
}

function preview({ url, token }: Running, file: Body) {
  const form = new FormData();
  form.set("file", new Blob([file]), "trial");
  return post(`${url}/api/v1/imports/preview`, { authorization: `Bearer ${token}` }, form);
}

function json({ url, token }: Running, body: Body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return post(`${url}/api/v1/shipments`, headers, body);
}

const webhook = (token: string) => (server: Running, body: Body) =>
  post(`${server.url}/api/v1/webhooks/edi?${new URLSearchParams({ token })}`, {}, body);

async function wholeImport(server: Running, file: Body) {
  await importFile(server, Buffer.from(file));
  return "accepted";
}

function trial(name: string, expected: string, make: Trial["make"], send = preview): Trial {
  return { name, make, send, expected: [expected] };
}

function crowd(atOnce: number, one: Trial): Trial {
  const name = `${atOnce} at once: ${one.name}`;
  return { ...one, name, atOnce, expected: [...one.expected, "server_busy"] };
}

const shipment = (extra: string) =>
  `{"reference":"S-1","lines":[{"units":1,"promisedBy":"2100-01-01"}],"extra":${extra}}`;
const tracker = (objects: number) =>
  `{"object":"Tracker","tracking_code":"T1","tracking_details":[],"extra":[${Array(objects).fill("{}")}]}`;
const segments = (count: number) =>
  x12("214", ["B10*P*S-1*B", ...Array(count).fill("AT8*G*K*1*1")]);
const workbook = (rows: number, columns: number) => xlsx(sheetXml(table({ rows, columns })));
const events = (count: number) => statusMessages(count / 2, () => 20);

const fullCsv = trial("CSV of 47 MB, 250,000 rows and 5,000,000 cells", "accepted", () =>
  csv({ rows: 250_000, columns: 20, cellLength: 9 }),
);
const fullWorkbook = trial("Workbook of 250,000 rows that unzips to 143 MB", "accepted", () =>
  workbook(250_000, 15),
);
const fullWebhook = trial(
  "Webhook of 9 MB",
  "accepted",
  () => events(100_000),
  webhook(webhookSecret),
);

export const trials: Trial[] = [
  trial("JSON of 1 MB", "accepted", () => shipment(`"${"x".repeat(megabyte - 100)}"`), json),
  trial("JSON over 1 MB", "body_too_large", () => shipment(`"${"x".repeat(megabyte)}"`), json),
  trial("JSON 64 deep", "accepted", () => shipment(nested(63)), json),
  trial("JSON 500,000 deep", "nested_too_deeply", () => "[".repeat(5e5) + "]".repeat(5e5), json),

  trial("File of 50 MB and a byte", "file_too_large", () => new Uint8Array(50 * megabyte + 1)),
  trial("File of 200 MB", "file_too_large", () => new Uint8Array(200 * megabyte)),
  trial("CSV of 500 columns", "accepted", () => csv({ rows: 10_000, columns: 500 })),
  trial("CSV of 501 columns", "too_many_columns", () => csv({ rows: 10, columns: 501 })),
  trial("CSV of 50 MB of commas", "too_many_columns", () => ",".repeat(50 * megabyte)),
  trial("CSV of 50 MB of line ends", "too_many_rows", () => "\n".repeat(50 * megabyte)),
  trial("CSV of 250,001 rows", "too_many_rows", () => csv({ rows: 250_001 })),
  trial("CSV of 5,000,100 cells", "too_many_cells", () => csv({ rows: 50_001, columns: 100 })),
  trial("CSV of 250,000 bad rows", "accepted", () =>
    [csv({ rows: 2 }), ...range(249_998).map((row) => `S${row},x,y,z`)].join("\n"),
  ),
  trial(
    "CSV with one cell of 49 MB",
    "accepted",
    () => `${csv({ rows: 2 })}\n${"x".repeat(49 * megabyte)},1,,`,
  ),
  fullCsv,

  trial("Workbook that unzips to 151 MB", "file_unzips_too_large", () =>
    xlsx(" ".repeat(151 * megabyte)),
  ),
  trial("Workbook of 250,001 rows", "too_many_rows", () => workbook(250_001, 4)),
  trial("Workbook with one far cell", "too_many_rows", () =>
    xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
  ),
  trial("Workbook with one far row", "too_many_rows", () =>
    xlsx('<row r="900000000"><c r="A1"><v>1</v></c></row>'),
  ),
  trial("Workbook of 6,000,000 cells in one place", "too_many_cells", () =>
    xlsx(`<row r="1">${'<c r="A1"><v>1</v></c>'.repeat(6_000_000)}</row>`),
  ),
  fullWorkbook,

  trial("X12 of 100,000 events", "accepted", () => events(100_000)),
  trial("X12 of 100,002 events", "too_many_events", () => events(100_002)),
  trial("X12 of 999,999 segments", "accepted", () => segments(999_992)),
  trial("X12 of 1,000,007 segments", "too_many_segments", () => segments(1_000_000)),
  trial("X12 over 20 MB", "file_too_large", () => events(100).padEnd(20 * megabyte + 1)),
  trial("Tracking JSON of 500,000 objects", "accepted", () => tracker(499_997)),
  trial("Tracking JSON of 6,000,000 objects", "too_many_objects", () => tracker(6_000_000)),
  trial("Tracking JSON 3,000,000 deep", "nested_too_deeply", () => nested(3_000_000)),
  trial(
    "Webhook over 10 MB",
    "body_too_large",
    () => new Uint8Array(10 * megabyte + 1),
    webhook(""),
  ),

  crowd(8, fullCsv),
  crowd(8, fullWorkbook),
  crowd(8, fullWebhook),
  crowd(
    100,
    trial("unsigned, 10 MB", "bad_signature", () => new Uint8Array(10 * megabyte), webhook("")),
  ),
  { ...fullCsv, name: `Imported to the end: ${fullCsv.name}`, send: wholeImport },
];
