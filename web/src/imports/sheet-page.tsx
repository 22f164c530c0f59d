import { Alert } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { TextLink } from "../ui/links.tsx";
import { Page } from "../ui/page.tsx";
import { Section } from "../ui/section.tsx";
import { DropZone, type Examples } from "./drop-zone.tsx";
import { Faults } from "./faults.tsx";
import { ReviewPage } from "./review-page.tsx";
import type { Choices, Reading } from "./upload.ts";
import { type Previewer, useReview } from "./use-review.ts";

/** A kind of sheet whose import answers at once, with a report like its preview. */
export interface SheetKind<Report extends Reading> {
  title: string;
  description: string;
  /** The text that says which files to drop here. */
  wanted: string;
  needs: Schemas["Permission"];
  /** The message for a person who lacks the permission. */
  whoMay: string;
  consequence: string;
  examples: Examples;
  preview: Previewer<Report>;
  importFile(file: File, choices: Choices): Promise<Report>;
  tally(report: Report): ReactNode;
  details(report: Report): ReactNode;
  /** The link to follow once the file is imported. */
  onward: ReactNode;
}

export function SheetPage<Report extends Reading>({ kind }: { kind: SheetKind<Report> }) {
  const [file, setFile] = useState<File | null>(null);
  const mayImport = useMe().may(kind.needs);

  if (file) return <SheetReview kind={kind} file={file} onLeave={() => setFile(null)} />;
  return (
    <Page
      title={kind.title}
      description={kind.description}
      back={<TextLink to="/imports">Import</TextLink>}
    >
      {mayImport ? (
        <DropZone examples={kind.examples} onFile={setFile}>
          {kind.wanted}
        </DropZone>
      ) : (
        <Alert color="gray">{kind.whoMay}</Alert>
      )}
    </Page>
  );
}

interface SheetReviewProps<Report extends Reading> {
  kind: SheetKind<Report>;
  file: File;
  onLeave(): void;
}

function SheetReview<Report extends Reading>({ kind, file, onLeave }: SheetReviewProps<Report>) {
  const { tally, consequence } = kind;
  const review = useReview(file, kind.preview);
  const start = useAction(() => kind.importFile(file, review.choices));
  const report = start.data ?? review.preview;

  return (
    <ReviewPage
      {...{ file, review, start, onLeave, tally, consequence }}
      outcome={
        start.data && (
          <>
            <Section title="Imported" actions={kind.onward}>
              <div role="status">{tally(start.data)}</div>
            </Section>
            <Faults {...start.data} consequence={consequence} />
          </>
        )
      }
    >
      {report && kind.details(report)}
    </ReviewPage>
  );
}
