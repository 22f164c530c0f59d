import { useAction } from "../api/use-action.ts";
import { Loaded } from "../ui/loaded.tsx";
import { caseListsOf, changeListOf, EffectSections } from "./effects.tsx";
import { FeedChoice } from "./feed-choice.tsx";
import { ImportReport, Tally, useImport } from "./import-report.tsx";
import { ReviewPage } from "./review-page.tsx";
import { importFile, previewFile } from "./upload.ts";
import { useReview } from "./use-review.ts";
import { Vanished } from "./vanished.tsx";

/** A file of shipments or tracking events. */
export function FileReview({ file, onLeave }: { file: File; onLeave(): void }) {
  const review = useReview(file, previewFile);
  const start = useAction(() => importFile(file, review.choices));
  const preview = start.isSuccess ? undefined : review.preview;

  return (
    <ReviewPage
      {...{ file, review, start, onLeave }}
      tally={(counts) => (
        <Tally counts={{ ...counts, rejectedRows: counts.rejected.length }} isDone={false} />
      )}
      source={
        preview?.feed &&
        preview.columns.length > 0 && (
          <FeedChoice
            name={review.query.data?.feed?.name ?? review.choices.feed ?? preview.feed.name}
            known={preview.feeds}
            onChoose={(feed) => review.choose({ feed })}
          />
        )
      }
      outcome={start.data && <Outcome id={start.data.id} />}
    >
      {preview && <EffectSections lists={caseListsOf(preview)} />}
      <Vanished shipments={review.query.data?.vanished ?? []} />
      {preview && (
        <EffectSections
          lists={[
            changeListOf("What would change", preview.changes, preview.created + preview.updated),
          ]}
        />
      )}
    </ReviewPage>
  );
}

function Outcome({ id }: { id: string }) {
  return <Loaded query={useImport(id)}>{(report) => <ImportReport report={report} />}</Loaded>;
}
