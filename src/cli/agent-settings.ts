import type { Agent } from "../agent/agent.ts";
import type { AgentOptions } from "../agent/open.ts";
import type { Services } from "../desk/services.ts";
import { defaultVerifierModel } from "../domain/agent/run.ts";
import type { ModelReader } from "../domain/mail/reading.ts";
import { parseMoney } from "../domain/money.ts";
import { CommandError } from "./errors.ts";

const defaults = { baseUrl: "https://api.anthropic.com", budgetUsd: "5.00" };

/** The agent's settings are kept apart from `Settings`, so that nothing else gets its key. */
export function readAgentSettings(dataDir: string, env = process.env): AgentOptions | null {
  const given = (name: string) => env[name]?.trim() || undefined;
  const apiKey = given("ANTHROPIC_API_KEY");
  if (!apiKey) return null;
  // A key with other characters would fail as a header, with an error that quotes it.
  if (!/^[!-~]+$/.test(apiKey)) {
    throw new CommandError("ANTHROPIC_API_KEY has a space or another stray character in it.");
  }

  const baseUrl = given("ANTHROPIC_BASE_URL") ?? defaults.baseUrl;
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : null;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new CommandError("ANTHROPIC_BASE_URL must be an http or https address with no password.");
  }

  const budget = parseMoney(given("SCX_AGENT_BUDGET_USD") ?? defaults.budgetUsd, "USD");
  if (!budget || budget.minor === 0) {
    throw new CommandError("SCX_AGENT_BUDGET_USD must be an amount above zero, such as 2.50.");
  }

  const verifierModel = given("SCX_AGENT_VERIFIER_MODEL") ?? defaultVerifierModel;
  if (!/^claude-[a-z0-9.-]+$/.test(verifierModel)) {
    throw new CommandError(
      "SCX_AGENT_VERIFIER_MODEL must be a model's id, such as claude-sonnet-5.",
    );
  }
  return { apiKey, baseUrl, budget, verifierModel, dataDir };
}

/** With no key, the SDK is not even loaded. */
export async function agentFromEnvironment(dataDir: string): Promise<Agent | undefined> {
  const options = readAgentSettings(dataDir);
  return options ? (await import("../agent/open.ts")).openAgent(options) : undefined;
}

/** With a key, Claude also reads what the rules leave blank in a forwarder's reply. */
export async function modelReaderFromEnvironment(
  dataDir: string,
  log: Services["log"],
): Promise<ModelReader | undefined> {
  const options = readAgentSettings(dataDir);
  if (!options) return undefined;
  const { claudeReader } = await import("../agent/read-reply.ts");
  const onFailure = (reason: string) => log.warn({}, `A reply was read by rules alone. ${reason}`);
  return claudeReader({ ...options, onFailure });
}
