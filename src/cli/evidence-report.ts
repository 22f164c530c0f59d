import { counted } from "../domain/text.ts";
import type { Report } from "../evidence/verify/findings.ts";

/** The verdict is the last line, and the exit code. */
export function printReport(report: Report, { json }: { json?: boolean }, heading: string[]): void {
  const count = report.checks.flatMap(({ findings }) => findings).length;
  const lines = [
    ...heading,
    "",
    ...report.checks.flatMap(({ claim, findings }) => [
      `  ${findings.length === 0 ? "yes" : "NO "}  ${claim}`,
      ...findings.map(({ code, message }) => `         ${code}: ${message}`),
    ]),
    "",
    ...report.notes.map((note) => `Note: ${note}`),
    count === 0 ? "satisfied" : `${counted(count, "finding")}: do not rely on it`,
  ];
  console.log(json ? JSON.stringify(report, null, 2) : lines.join("\n"));
  if (report.verdict !== "satisfied") process.exitCode = 1;
}
