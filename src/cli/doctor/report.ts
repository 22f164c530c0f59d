import { counted } from "../../domain/text.ts";
import type { Finding } from "./finding.ts";

const marks = { ok: "ok", skipped: "skipped", warning: "WARNING", problem: "PROBLEM" };

export function verdictOn(findings: Finding[]): "ok" | "warning" | "problem" {
  const has = (wanted: string) => findings.some(({ status }) => status === wanted);
  return (["problem", "warning"] as const).find(has) ?? "ok";
}

export function reportOf(findings: Finding[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const lines = findings.map(({ check, status, detail, remedy }) => {
    const margin = `${marks[status].padEnd(7)}  ${check.padEnd(width)}  `;
    const text = remedy ? `${detail}\n→ ${remedy}` : detail;
    return margin + text.replaceAll("\n", `\n${" ".repeat(margin.length)}`);
  });

  const count = (wanted: string) => findings.filter(({ status }) => status === wanted).length;
  const tally = [counted(count("problem"), "problem"), counted(count("warning"), "warning")];
  if (count("skipped") > 0) tally.push(`${counted(count("skipped"), "check")} skipped`);
  return [...lines, "", `${tally.join(", ")}.`].join("\n");
}
