import type { Command } from "commander";
import { reportOf, verdictOn } from "../doctor/report.ts";

const notes = `
Run it as the server's user, with the server's environment. It books nothing, sends no message,
bills nothing and changes no data. It exits with 1 if it finds a problem, and 0 on warnings alone.`;

export function doctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check the configuration, store, connectors and agent, and say how to mend each")
    .option("--json", "print the findings as JSON")
    .addHelpText("after", notes)
    .action(doctor);
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const { examine } = await import("../doctor/examine.ts");
  const findings = await examine();
  const status = verdictOn(findings);
  console.log(json ? JSON.stringify({ status, findings }, null, 2) : reportOf(findings));
  if (status === "problem") process.exitCode = 1;
}
