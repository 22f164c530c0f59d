import { Alert, List } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import { DataTable } from "../ui/data-table.tsx";
import { Section } from "../ui/section.tsx";
import type { Reading } from "./upload.ts";

interface FaultsProps extends Pick<Reading, "rejected" | "warnings"> {
  /** The sentence that says what a rejected row means for the other rows. */
  consequence?: string;
}

export function Faults({
  rejected,
  warnings,
  consequence = "A shipment with a rejected row is left as it was.",
}: FaultsProps) {
  return (
    <>
      {warnings.length > 0 && (
        <Alert color="gray" icon={<IconInfoCircle />} title="Worth checking" role="note">
          <List size="sm">
            {[...new Set(warnings)].map((warning) => (
              <List.Item key={warning}>{warning}</List.Item>
            ))}
          </List>
        </Alert>
      )}
      {rejected.length > 0 && (
        <Section
          flush
          title="Rejected rows"
          description={`${consequence} Correct the row and import the file again.`}
        >
          <DataTable
            label="Rejected rows"
            rows={rejected}
            keyOf={(_, index) => index}
            pageSize={10}
            minWidth={0}
            columns={[
              { title: "Row", width: 80, cell: ({ row }) => row },
              { title: "Cause", cell: ({ reason }) => reason },
            ]}
          />
        </Section>
      )}
    </>
  );
}
