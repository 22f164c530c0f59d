import { useParams } from "@tanstack/react-router";
import { labelOfField } from "../shipments/field-labels.ts";
import { Fact, Facts } from "../ui/facts.tsx";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { Timestamp } from "../ui/timestamp.tsx";
import { ImportReport, useImport } from "./import-report.tsx";

export function ImportPage() {
  const report = useImport(useParams({ from: "/desk/imports/$id" }).id);
  const { data } = report;
  const mapping = Object.entries(data?.mapping ?? {});

  return (
    <Page
      title={data?.fileName ?? "An import"}
      back={<TextLink to="/imports">Import</TextLink>}
      description={data && <Timestamp at={data.startedAt} />}
    >
      <Loaded query={report}>{(shown) => <ImportReport report={shown} />}</Loaded>
      {mapping.length > 0 && (
        <Section title="Columns" description="Each field, and the column that it was read from.">
          <Facts>
            <Fact label="Sheet">{data?.sheet}</Fact>
            {mapping.map(([field, column]) => (
              <Fact key={field} label={labelOfField(field)}>
                {column}
              </Fact>
            ))}
          </Facts>
        </Section>
      )}
    </Page>
  );
}
