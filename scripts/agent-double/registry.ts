import { isDeepStrictEqual } from "node:util";
import type {
  AgentCreateParams,
  AgentUpdateParams,
} from "@anthropic-ai/sdk/resources/beta/agents/agents";
import type {
  BetaEnvironment,
  EnvironmentCreateParams,
} from "@anthropic-ai/sdk/resources/beta/environments/environments";
import type { BetaManagedAgentsAgentEvaluatedPermission as Permission } from "@anthropic-ai/sdk/resources/beta/sessions/events";
import { insist, known, newId, ServiceError } from "./wire.ts";

/** Kept as it was sent. The real service fills in defaults, which the product never reads. */
export type AgentVersion = AgentCreateParams & {
  id: string;
  version: number;
  archived_at: string | null;
};
export type Environment = EnvironmentCreateParams & Pick<BetaEnvironment, "id" | "archived_at">;

/** The agents and environments of one made-up account. */
export class Registry {
  readonly environments: Environment[] = [];
  /** Every version, oldest first. */
  readonly versions: AgentVersion[] = [];

  get agents(): AgentVersion[] {
    return [...new Map(this.versions.map((agent) => [agent.id, agent])).values()];
  }

  agent(id: string, version?: number): AgentVersion {
    const matches = (each: AgentVersion) =>
      each.id === id && each.version === (version ?? each.version);
    return known(this.versions.findLast(matches), "agent");
  }

  createAgent(params: AgentCreateParams): AgentVersion {
    insist(params.name && params.model, "An agent needs a name and a model.");
    const agent = { metadata: {}, ...params, id: newId("agent"), version: 1, archived_at: null };
    this.subagentsOf(agent);
    this.versions.push(agent);
    return agent;
  }

  updateAgent(id: string, { version, ...changes }: AgentUpdateParams): AgentVersion {
    const current = this.agent(id);
    if (version !== undefined && version !== current.version) {
      throw new ServiceError(409, "The agent has been updated since that version.");
    }
    const changed = { ...current, ...changes } as AgentVersion;
    if (isDeepStrictEqual(changed, current)) return current;
    this.versions.push({ ...changed, version: current.version + 1 });
    return this.agent(id);
  }

  subagentsOf({ multiagent }: AgentCreateParams): AgentVersion[] {
    const subagents = multiagent?.type === "multiagent_20261001" ? multiagent.subagents : null;
    const roster = subagents?.type === "enabled" ? (subagents.predefined_agents ?? []) : [];
    return roster.flatMap((entry) => {
      if (typeof entry === "string") return this.agent(entry);
      return entry.type === "agent" ? this.agent(entry.id, entry.version) : [];
    });
  }

  environment(id: string): Environment {
    return known(
      this.environments.find((each) => each.id === id),
      "environment",
    );
  }

  createEnvironment(params: EnvironmentCreateParams): Environment {
    insist(params.name, "An environment needs a name.");
    const environment = { metadata: {}, ...params, id: newId("env"), archived_at: null };
    this.environments.push(environment);
    return environment;
  }
}

export const builtInTools = [
  "read",
  "glob",
  "grep",
  "bash",
  "write",
  "edit",
  "web_fetch",
  "web_search",
];

/** What the agent's own definition says of a tool. A built-in that it leaves alone is allowed. */
export function permissionFor({ tools = [] }: AgentCreateParams, name: string): Permission {
  const under = (policy?: { type: string } | null) =>
    policy?.type === "always_ask" ? "ask" : "allow";

  for (const tool of tools) {
    if (tool.type === "custom" && tool.name === name) return under(tool.permission_policy);
    if (tool.type !== "agent_toolset_20260401" || !builtInTools.includes(name)) continue;
    const config = { ...tool.default_config, ...tool.configs?.find((each) => each.name === name) };
    return config.enabled === false ? "deny" : under(config.permission_policy);
  }
  return "deny";
}
