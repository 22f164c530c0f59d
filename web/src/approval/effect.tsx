import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { counted, formatCount, formatEta, formatMoney, formatStated } from "../ui/format.ts";
import { Timestamp } from "../ui/timestamp.tsx";

/** What is paid, and what it buys. */
export function Effect({ card: { action, grounds } }: { card: Schemas["Card"] }) {
  if (action.kind === "cancel") {
    return (
      <Facts tiles>
        <Fact label="Booked at" note="It stays held until a refund is confirmed.">
          {formatMoney(action.cost)}
        </Fact>
        <Fact label="Its units" note="Once the carrier confirms.">
          Go back at risk
        </Fact>
      </Facts>
    );
  }

  const option = grounds?.assessment.options.find(({ id }) => id === action.optionId);
  if (!grounds || !option) return null;
  const { risk } = grounds;
  const [promise] = action.protects;

  return (
    <Facts tiles>
      <Fact
        label="Exact spend"
        note={option.netBenefit && `Net benefit ${formatMoney(option.netBenefit)}`}
      >
        {formatMoney(action.cost)}
      </Fact>
      <Fact label="New ETA" note={`Instead of ${risk.eta ? formatStated(risk.eta) : "no ETA"}`}>
        {formatEta(action.eta)}
      </Fact>
      <Fact label="Promise" note={promise && formatStated(promise.promisedBy)}>
        {option.keepsPromise ? "Kept" : "Still missed"}
      </Fact>
      <Fact label="Protects" note={`Of ${formatCount(risk.units)} at risk`}>
        {counted(option.unitsCovered, "unit")}
      </Fact>
      <Fact label="Score" note="Out of 100">
        {option.score}
      </Fact>
      <Fact label="Quote expiry" note={<Timestamp at={action.quoteExpiresAt} />}>
        <Timestamp at={action.quoteExpiresAt} relative />
      </Fact>
    </Facts>
  );
}
