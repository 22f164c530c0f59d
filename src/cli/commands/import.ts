import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Command } from "commander";
import type { z } from "zod";
import { counted } from "../../domain/text.ts";
import type { importPreview, importReport } from "../../http/schemas/imports.ts";
import { type ApiClient, apiClient } from "../client.ts";
import { formFields, loadFile, type ReadingFlags, withReadingFlags } from "../reading-flags.ts";
import { faultLines, labelOf, mappingLines, unreadError } from "../reading-report.ts";
import { readSettings } from "../settings.ts";
import { aligned, printLines } from "../terminal.ts";

type Report = z.input<typeof importReport>;
type Preview = z.input<typeof importPreview>;
type Flags = ReadingFlags & { feed?: string; dryRun?: boolean; json?: boolean };

const pollMs = 250;

export function importCommand(program: Command): void {
  withReadingFlags(program.command("import"))
    .description("send a spreadsheet of shipments, or a tracking file, to the running server")
    .option("--feed <name>", "whose sheet it is, where two sources send the same columns")
    .option("--dry-run", "show what would change, and change nothing")
    .option("--json", "print the server's whole answer")
    .action(importFile);
}

async function importFile(path: string, flags: Flags): Promise<void> {
  const api = apiClient(readSettings());
  const form = new FormData();
  for (const [name, value] of Object.entries(formFields(flags))) form.set(name, value);
  if (flags.feed) form.set("feed", flags.feed);
  form.set("file", new Blob([await loadFile(path)]), basename(path));

  const outcome = flags.dryRun
    ? await api.post<Preview>("/imports/preview", form)
    : await follow(api, await api.post<{ id: string }>("/imports", form));

  printLines(flags.json ? [JSON.stringify(outcome, null, 2)] : describe(outcome));
  if (outcome.reason) throw unreadError(outcome.reason, outcome);
}

async function follow(api: ApiClient, { id }: { id: string }): Promise<Report> {
  const { SingleBar } = await import("cli-progress");
  // The bar draws on standard error, and only if that is a terminal.
  const bar = new SingleBar({ format: "{bar} {value}/{total} {unit}", clearOnComplete: true });
  let report = await api.get<Report>(`/imports/${id}`);
  const unit = report.tracking ? "events" : "shipments";
  bar.start(report.progress.total, report.progress.done, { unit });
  try {
    while (report.status === "running") {
      await setTimeout(pollMs);
      report = await api.get<Report>(`/imports/${id}`);
      bar.update(report.progress.done);
    }
    return report;
  } finally {
    bar.stop();
  }
}

function describe(outcome: Report | Preview): string[] {
  const opening = [...mappingLines(outcome), ...faultLines(outcome)];
  if (outcome.reason) return opening;

  const contents = contentsOf(outcome);
  const cases = counted(outcome.casesOpened, "case");
  const { casesWorsened, casesClosed } = outcome;
  const others = (worsen: string, close: string) =>
    casesWorsened + casesClosed > 0
      ? `, ${worsen} ${casesWorsened} and ${close} ${casesClosed}`
      : "";
  if (!("changes" in outcome)) {
    return [...opening, `Imported ${contents}. Opened ${cases}${others("worsened", "closed")}.`];
  }
  const forecast = `Would import ${contents}. Would open ${cases}${others("worsen", "close")}.`;
  return [...opening, ...details(outcome), forecast];
}

function contentsOf({ tracking, rows, shipments, created, updated, unchanged }: Report | Preview) {
  const figure = (count: number) => count.toLocaleString("en");
  if (!tracking) {
    const tally = `${figure(created)} new, ${figure(updated)} updated, ${figure(unchanged)} unchanged`;
    return `${counted(shipments, "shipment")} from ${counted(rows, "row")}: ${tally}`;
  }
  const { format, attached, waiting, repeats } = tracking;
  const tally = [
    `${figure(attached)} attached to ${counted(shipments, "shipment")}`,
    `${figure(waiting)} to the inbox`,
    `${figure(repeats)} already known`,
  ];
  return `${counted(rows, "event")} (${format}): ${tally.join(", ")}`;
}

function details(preview: Preview): string[] {
  const { changes, cases, casesToWorsen, casesToClose, ordersToStop, vanished } = preview;
  const section = (title: string, rows: string[][]) => (rows[0] ? [title, ...aligned(rows)] : []);
  const updates = changes
    .filter(({ change }) => change === "updated")
    .flatMap(({ reference, fields }) =>
      fields.map(({ field, line, before, after }) => [
        reference,
        line === null ? labelOf(field) : `${labelOf(field)}, line ${line}`,
        `${before ?? "(none)"} -> ${after ?? "(none)"}`,
      ]),
    );
  const rowsOf = (affected: Preview["cases"]) =>
    affected.map((it) => [it.reference, `${counted(it.unitsAtRisk, "unit")} at risk`]);
  const missing = vanished.map((it) => [it.reference, `promised by ${it.promisedBy}`]);
  const stopped = ordersToStop.map((it) => [it.reference, it.provider]);
  return [
    ...section("Changes:", updates),
    ...section("Cases:", rowsOf(cases)),
    ...section("Cases that get worse:", rowsOf(casesToWorsen)),
    ...section("Cases that close:", rowsOf(casesToClose)),
    ...section("Approved orders that stop, since their case changes:", stopped),
    ...section("Undelivered, and no longer in the file:", missing),
  ];
}
