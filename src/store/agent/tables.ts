import type { Generated, GeneratedAlways } from "kysely";
import type { Ruling, Run, RunRequest, ToolResult } from "../../domain/agent/run.ts";

export interface AgentTables {
  agent_runs: {
    id: GeneratedAlways<string>;
    case_id: GeneratedAlways<string>;
    position: GeneratedAlways<number>;
    record: Run;
    /** This is set before a session is requested, so that a lost reply can be looked up. */
    session_asked_at: Date | null;
    /** This is null again once the session has been deleted. */
    session_id: string | null;
    /** Whether the run needs a server to drive it. */
    is_awake: Generated<boolean>;
    driver: string | null;
    lease_until: Date | null;
    trouble: string | null;
    ended_because: string | null;
  };
  agent_events: { run_id: string; id: string; position: GeneratedAlways<number>; event: object };
  agent_requests: {
    id: GeneratedAlways<number>;
    run_id: string;
    record: RunRequest;
    status: Generated<"queued" | "sending" | "sent" | "refused">;
    /** How many identical events the log held at sending. One more means that it arrived. */
    alike_before: number | null;
    problem: string | null;
  };
  agent_answers: {
    run_id: string;
    call_id: string;
    proposal_id: string | null;
    ruling: Ruling | null;
    result: ToolResult | null;
  };
  agent_files: { run_id: string; sha256: string; content: Buffer };
}
