import { Alert } from "@mantine/core";
import { IconHelpHexagon } from "@tabler/icons-react";
import { Copyable } from "../ui/copyable.tsx";
import { Fact, Facts } from "../ui/facts.tsx";
import { inViewersZone } from "../ui/format.ts";
import { Moment } from "../ui/moment.tsx";
import type { Order } from "./order-badge.tsx";

export function UnknownBriefing({ order }: { order: Order }) {
  const { briefing, absenceAttestableAfter } = order;
  if (!briefing) return null;

  return (
    <Alert color="yellow" icon={<IconHelpHexagon />} title="The outcome is not known" role="note">
      <Facts>
        <Fact label="Known">{inViewersZone(briefing.known.join(" "))}</Fact>
        <Fact label="Not known">{briefing.notKnown}</Fact>
        <Fact label="Ask the carrier">“{briefing.askTheCarrier}”</Fact>
        <Fact label="Reference to quote">
          <Copyable>{order.wireReference}</Copyable>
        </Fact>
        <Fact label="Next">
          {inViewersZone(briefing.whatHappensNext)}
          {absenceAttestableAfter && (
            <>
              {" "}
              A manager can attest that the carrier has it at any time, and that it has not from{" "}
              <Moment at={absenceAttestableAfter} />.
            </>
          )}
        </Fact>
      </Facts>
    </Alert>
  );
}
