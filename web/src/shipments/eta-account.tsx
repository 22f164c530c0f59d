import { Alert, Text } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { counted, formatStated } from "../ui/format.ts";
import type { Shipment } from "./shipment-state.tsx";
import { OtherWords, SaidBy } from "./sources.tsx";
import { useSourceOf } from "./use-sources.ts";

type Claim = Schemas["EtaClaim"];

const onwardBases: Record<NonNullable<Claim["via"]>["onward"]["basis"], string> = {
  shipment: "this shipment's own time",
  lane: "the time set for this lane",
  history: "what past deliveries on this lane took",
  default: "the workspace's default",
};

/** A time at a place on the way goes by that place's clock, and not the destination's. */
export function formatLocal(iso: string): string {
  return formatStated(iso).replace(/at destination$/, "local time");
}

/** How an ETA at a port became one at the door. Undefined where it was given for the door. */
export function doorSumOf({ eta, source, via }: Claim): string | undefined {
  if (!via) return undefined;
  const atPort = `${formatLocal(via.eta)} at ${via.place}, from ${source}`;
  const onward = `${counted(via.onward.days, "day")} to the door, ${onwardBases[via.onward.basis]}`;
  return `${atPort}, + ${onward} = ${formatStated(eta)}`;
}

export function countingClaim({ eta, etaClaims }: Shipment): Claim | undefined {
  return eta ? etaClaims.at(-1) : undefined;
}

export function isEtaWithdrawn({ eta, etaClaims }: Shipment): boolean {
  return eta === null && etaClaims.length > 0;
}

/** Where the ETA came from, or who took it back. */
export function EtaAccount({ shipment, size }: { shipment: Shipment; size: "xs" | "sm" }) {
  const said = useSourceOf(shipment, "eta");
  const claim = countingClaim(shipment);
  if (claim?.via)
    return (
      <Text size={size} c="dimmed">
        ETA at the door: {doorSumOf(claim)}
      </Text>
    );
  // Where sources disagree, that notice names them all.
  if (!said || shipment.sourcesDisagree) return null;
  return (
    <Text size={size} c="dimmed">
      {said.value ? "ETA from" : "No ETA now. The last was withdrawn by"} <SaidBy {...said} />
    </Text>
  );
}

export function Disagreement({ shipment }: { shipment: Shipment }) {
  const said = useSourceOf(shipment, "eta");
  if (!shipment.sourcesDisagree || !said?.value) return null;
  return (
    <Alert color="yellow" title="Sources disagree on the ETA" py="xs" role="note">
      <b>{formatStated(said.value)} counts</b>, from <SaidBy {...said} />
      <OtherWords {...said} />
    </Alert>
  );
}
