import { toFile } from "@anthropic-ai/sdk";
import { dayMs, secondMs } from "../../domain/time.ts";
import type { StoredRequest } from "../../store/agent/requests.ts";
import { recordFileOf } from "../session/outgoing.ts";
import { inspectBookings, latestReceipt } from "../tools/inspection.ts";
import { shipmentIntelligence } from "../tools/intelligence.ts";
import { inertJson } from "../tools/report.ts";
import type { Link } from "./run-context.ts";

/** As long as a sandbox lasts. */
const keptForSeconds = (30 * dayMs) / secondMs;

/**
 * Mounts our own account of the case for the grader. It is a read-only file and not a tool, because
 * the coordinator cannot alter it and the grader is sure to be able to read it.
 */
export async function mountRecord(link: Link, request: StoredRequest): Promise<void> {
  const { agent, sessionId, signal } = link;
  const { sessions, files } = agent.client.beta;
  const name = recordFileOf(request);

  const { resources } = await sessions.retrieve(sessionId, {}, { signal });
  const isMounted = resources.some(
    (each) => each.type === "file" && each.mount_path.endsWith(`/${name}`),
  );
  if (isMounted) return;

  // An upload whose reply is lost is never mounted, costs nothing, and expires.
  const file = await toFile(Buffer.from(await recordOf(link)), name, { type: "application/json" });
  await link.holdOn();
  const { id } = await files.upload({ file, expires_in_seconds: keptForSeconds }, { signal });
  await link.holdOn();
  await sessions.resources.add(
    sessionId,
    { type: "file", file_id: id, mount_path: `/${name}` },
    { signal },
  );
}

async function recordOf({ services, run }: Link): Promise<string> {
  const intelligence = await shipmentIntelligence(services, run);
  const inspection = await inspectBookings(services, run);
  const receipt = await latestReceipt(services, run);
  return inertJson(
    { ...intelligence.facts, ...inspection.facts, receipt, untrusted: intelligence.quotations },
    2,
  );
}
