import type { Command } from "commander";
import type { Client } from "../../agent/client.ts";
import type { AgentOptions } from "../../agent/open.ts";
import { formatMoney } from "../../domain/money.ts";
import { readAgentSettings } from "../agent-settings.ts";
import { CommandError } from "../errors.ts";
import { readSettings } from "../settings.ts";

export function agentCommand(program: Command): void {
  const agent = program.command("agent").description("set up and check the Claude agent");
  agent
    .command("provision")
    .description("create or update the sandbox, the verifier and the coordinator at Anthropic")
    .action(() => withClient(runProvision));
  agent
    .command("smoke")
    .description("make one small, billed run, which must answer SMOKE OK")
    .action(() => withClient(runSmoke));
}

async function withClient(work: (client: Client, options: AgentOptions) => Promise<void>) {
  const options = readAgentSettings(readSettings().dataDir);
  if (!options) throw new CommandError("Set ANTHROPIC_API_KEY first. Nothing was sent.");

  const { openClient, troubleIn } = await import("../../agent/client.ts");
  const client = openClient(options);
  try {
    await work(client, options);
  } catch (error) {
    const trouble = troubleIn(error, client);
    throw trouble ? new CommandError(trouble.message) : error;
  }
}

async function runProvision(
  client: Client,
  { dataDir, verifierModel }: AgentOptions,
): Promise<void> {
  const { provision, provisionedFile } = await import("../../agent/provision.ts");
  const { environmentId, verifier, coordinator } = await provision(client, dataDir, verifierModel);
  console.log(`Environment  ${environmentId}`);
  console.log(`Verifier     ${verifier.id}, version ${verifier.version}`);
  console.log(`Coordinator  ${coordinator.id}, version ${coordinator.version}`);
  console.error(`Recorded in ${provisionedFile(dataDir)}. Check it with \`scx agent smoke\`.`);
}

async function runSmoke(client: Client, { dataDir, verifierModel }: AgentOptions): Promise<void> {
  const { readProvisioned } = await import("../../agent/provision.ts");
  const { smoke, smokeAnswer, smokeBudget, smokeModel } = await import("../../agent/smoke.ts");
  const ids = await readProvisioned(dataDir, verifierModel);
  if (!ids) throw new CommandError("Run `scx agent provision` first. Nothing was sent.");

  console.error(
    `This run is billed to your Anthropic account: one turn of ${smokeModel}, ` +
      `with a budget of ${formatMoney(smokeBudget)}.`,
  );
  const { sessionId, fault, cost } = await smoke(client, ids);
  console.error(
    `Session ${sessionId} cost ${cost ? formatMoney(cost) : "an amount not reported"}.`,
  );
  if (fault) throw new CommandError(`The smoke test did not pass. ${fault}`);
  console.log(smokeAnswer);
}
