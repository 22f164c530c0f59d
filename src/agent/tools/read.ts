import type { Services } from "../../desk/services.ts";
import type { Run, ToolResult } from "../../domain/agent/run.ts";
import { notFound, Refused } from "../../domain/refusal.ts";
import type { Call } from "../session/fold.ts";
import { tools } from "./catalog.ts";
import { inspectBookings } from "./inspection.ts";
import { shipmentIntelligence } from "./intelligence.ts";
import { inputOf, type Report, refusedResult, render } from "./report.ts";
import { validateProposal } from "./validation.ts";

/** Answers a tool that only reads, which any thread may call. */
export async function runReadingTool(
  services: Services,
  run: Run,
  call: Call,
): Promise<ToolResult> {
  try {
    return { text: render(await reportFor(services, run, call)), isError: false };
  } catch (error) {
    if (error instanceof Refused) return refusedResult(error.refusal);
    throw error;
  }
}

function reportFor(services: Services, run: Run, { name, input }: Call): Promise<Report> {
  switch (name) {
    case "shipment_intelligence":
      inputOf(tools[name].input, input);
      return shipmentIntelligence(services, run);
    case "validate_proposal":
      return validateProposal(services, run, inputOf(tools[name].input, input).optionId);
    case "inspect_booking":
      return inspectBookings(services, run, inputOf(tools[name].input, input).bookingId);
    default:
      throw new Refused(notFound("unknown_tool", "There is no such tool."));
  }
}
