import { useQuery } from "@tanstack/react-query";
import { answerOf, api } from "../api/client.ts";
import { useWorkspace } from "../api/queries.ts";
import { DataTable } from "../ui/data-table.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { changesBetween, type Policy, termsOf } from "./terms.ts";

function useVersions() {
  const { version: latest } = useWorkspace().policy;
  return useQuery({
    queryKey: ["policy", "versions", latest],
    queryFn: () => answerOf(api.GET("/api/v1/policy/versions")),
  });
}

/** What one version of the policy changed, on one line. */
export function VersionChanges({ version }: { version: number }) {
  const items = useVersions().data?.items ?? [];
  const [earlier, later] = [version - 1, version].map(
    (wanted) => items.find(({ policy }) => policy.version === wanted)?.policy,
  );
  return earlier && later && changesBetween(earlier, later).join(". ");
}

export function Versions() {
  const versions = useVersions();

  return (
    <Section
      flush
      title="Versions"
      description="Each card names the version that it was proposed under."
    >
      <Loaded query={versions}>
        {({ items }) => (
          <DataTable
            label="Versions"
            rows={items.map((item, index) => ({ ...item, earlier: items[index + 1]?.policy }))}
            keyOf={({ policy }) => policy.version}
            pageSize={10}
            columns={[
              { title: "Version", width: 90, cell: ({ policy }) => policy.version },
              {
                title: "Saved",
                width: 260,
                cell: ({ enactedAt }) => <Timestamp at={enactedAt} />,
                note: ({ earlier, enactedBy }) =>
                  earlier ? `by ${enactedBy}` : "with the workspace",
              },
              { title: "What changed", cell: Changes },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Changes({ earlier, policy }: { earlier?: Policy; policy: Policy }) {
  if (earlier) return changesBetween(earlier, policy).map((line) => <div key={line}>{line}</div>);
  const terms = termsOf(policy);
  return `The defaults: operators up to ${terms["Operator limit"]}, and a cap of ${terms["Absolute cap"]}.`;
}
