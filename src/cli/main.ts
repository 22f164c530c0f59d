#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { machineFaultIn } from "../domain/machine-fault.ts";
import { agentCommand } from "./commands/agent.ts";
import { backupCommand } from "./commands/backup.ts";
import { bundleCommand } from "./commands/bundle.ts";
import { connectorCommand } from "./commands/connector.ts";
import { demoCommand } from "./commands/demo.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { importCommand } from "./commands/import.ts";
import { inspectCommand } from "./commands/inspect.ts";
import { journalCommand } from "./commands/journal.ts";
import { keyCommand } from "./commands/key.ts";
import { restoreCommand } from "./commands/restore.ts";
import { serveCommand } from "./commands/serve.ts";
import { tokenCommand } from "./commands/token.ts";
import { userCommand } from "./commands/user.ts";
import { verifyCommand } from "./commands/verify.ts";
import { isExpected } from "./errors.ts";
import { settingsHelp } from "./settings.ts";

const program = new Command("scx")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help to see how it is used.")
  .addHelpText("after", settingsHelp);

// A command imports what is heavy inside its action, so that the others start fast.
serveCommand(program);
demoCommand(program);
doctorCommand(program);
importCommand(program);
inspectCommand(program);
connectorCommand(program);
userCommand(program);
tokenCommand(program);
agentCommand(program);
bundleCommand(program);
verifyCommand(program);
journalCommand(program);
keyCommand(program);
backupCommand(program);
restoreCommand(program);

// A reader such as `head` may stop listening early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const fault = machineFaultIn(error);
  if (isExpected(error)) console.error(error.message);
  else if (fault) console.error(fault.message);
  else throw error;
  process.exitCode = 1;
}
