import type { AgentOptions } from "../../agent/open.ts";
import { formatMoney } from "../../domain/money.ts";
import { readAgentSettings } from "../agent-settings.ts";
import type { Settings } from "../settings.ts";
import { type Finding, findingsOn, messageOfExpected } from "./finding.ts";

const { ok, problem } = findingsOn("agent");
const provisionIt = "Run `scx agent provision`.";

export async function checkAgent({ dataDir }: Settings, env: NodeJS.ProcessEnv): Promise<Finding> {
  let options: AgentOptions | null;
  try {
    options = readAgentSettings(dataDir, env);
  } catch (error) {
    return problem(messageOfExpected(error), "Mend that variable, or unset ANTHROPIC_API_KEY.");
  }
  return options ? askAnthropic(options) : ok("It is off, as ANTHROPIC_API_KEY is not set.");
}

/** The check lists the account's agents, which starts no session and is not billed. */
async function askAnthropic(options: AgentOptions): Promise<Finding> {
  const { openClient, troubleIn } = await import("../../agent/client.ts");
  const { readProvisioned } = await import("../../agent/provision.ts");
  const client = openClient(options);

  const live = new Set<string>();
  try {
    for await (const { id, archived_at } of client.beta.agents.list()) {
      if (archived_at === null) live.add(id);
    }
  } catch (error) {
    const detail = troubleIn(error, client)?.message ?? "The answer was not Anthropic's.";
    return problem(
      detail,
      "Check the key, any ANTHROPIC_BASE_URL, and the way out of this machine.",
    );
  }

  const ids = await readProvisioned(options.dataDir, options.verifierModel);
  if (!ids) {
    const detail =
      "The key works, but the agents are not set up for this release and verifier model.";
    return problem(detail, provisionIt);
  }
  if (!live.has(ids.coordinator.id) || !live.has(ids.verifier.id)) {
    return problem("The agents that were set up are archived, or another account's.", provisionIt);
  }
  return ok(
    `The key works, and its agents are there. A run may spend ${formatMoney(options.budget)}.`,
  );
}
