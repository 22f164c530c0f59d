import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";

type Summary = Schemas["ImportSummary"];

interface EventTallyProps extends Pick<Summary, "rows" | "updated"> {
  tracking: NonNullable<Summary["tracking"]>;
}

/** What a tracking file's import comes to. Only one that has been kept has a message id. */
export function EventTally({ rows, updated, tracking }: EventTallyProps) {
  const { format, attached, waiting, repeats, messageId } = tracking;
  return (
    <Facts tiles>
      <Fact label={`Events (${format})`}>{formatCount(rows)}</Fact>
      <Fact label="Matched">{formatCount(attached)}</Fact>
      <Fact label="To the inbox">
        {waiting > 0 && messageId ? (
          <TextLink to="/inbox">{formatCount(waiting)}</TextLink>
        ) : (
          formatCount(waiting)
        )}
      </Fact>
      <Fact label="Already known">{formatCount(repeats)}</Fact>
      <Fact label="Shipments updated">{formatCount(updated)}</Fact>
    </Facts>
  );
}
