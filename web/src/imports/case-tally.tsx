import { Box } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { formatCount } from "../ui/format.ts";

export type CaseCounts = Pick<
  Schemas["ImportSummary"],
  "casesOpened" | "casesWorsened" | "casesClosed"
>;

export function CaseTally({ counts, isDone }: { counts: CaseCounts; isDone: boolean }) {
  return (
    // This width lines these three figures up with the first three of the five above them.
    <Box w={{ md: "calc(60% - 6px)" }}>
      <Facts tiles>
        <Fact label={isDone ? "Cases opened" : "Cases to open"}>
          {formatCount(counts.casesOpened)}
        </Fact>
        <Fact label={isDone ? "Cases made worse" : "Cases to get worse"}>
          {formatCount(counts.casesWorsened)}
        </Fact>
        <Fact label={isDone ? "Cases closed" : "Cases to close"}>
          {formatCount(counts.casesClosed)}
        </Fact>
      </Facts>
    </Box>
  );
}
