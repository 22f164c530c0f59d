import { useAction } from "../api/use-action.ts";
import { Loaded } from "../ui/loaded.tsx";
import { CasesToOpen, Changes } from "./effects.tsx";
import { ImportReport, Tally, useImport } from "./import-report.tsx";
import { ReviewPage } from "./review-page.tsx";
import { importFile, previewFile } from "./upload.ts";
import { useReview } from "./use-review.ts";
import { Vanished } from "./vanished.tsx";

/** A file of shipments or tracking events. */
export function FileReview({ file, onLeave }: { file: File; onLeave(): void }) {
  const review = useReview(file, previewFile);
  const start = useAction(() => importFile(file, review.choices));
  const preview = !start.isSuccess && review.preview;

  return (
    <ReviewPage
      {...{ file, review, start, onLeave }}
      tally={(counts) => (
        <Tally
          counts={{ ...counts, rejectedRows: counts.rejected.length }}
          casesLabel="Cases to open"
        />
      )}
      outcome={start.data && <Outcome id={start.data.id} />}
    >
      {preview && <CasesToOpen {...preview} />}
      <Vanished shipments={review.query.data?.vanished ?? []} />
      {preview && <Changes {...preview} />}
    </ReviewPage>
  );
}

function Outcome({ id }: { id: string }) {
  return <Loaded query={useImport(id)}>{(report) => <ImportReport report={report} />}</Loaded>;
}
