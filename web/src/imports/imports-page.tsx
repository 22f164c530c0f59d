import { useState } from "react";
import { useMe } from "../api/queries.ts";
import { AddShipment } from "../shipments/add-shipment.tsx";
import { ButtonLink } from "../ui/links.tsx";
import { Page } from "../ui/page.tsx";
import { DropZone, type Examples } from "./drop-zone.tsx";
import { FileReview } from "./file-review.tsx";
import { PastImports } from "./past-imports.tsx";

const examples: Examples = [
  {
    name: "shipments.csv",
    href: new URL("../../../examples/shipments.csv?no-inline", import.meta.url).href,
  },
  {
    name: "shipments.xlsx",
    href: new URL("../../../examples/shipments.xlsx?no-inline", import.meta.url).href,
  },
];

export function ImportsPage() {
  const [file, setFile] = useState<File | null>(null);
  const me = useMe();
  const mayImport = me.may("contribute");

  if (file) return <FileReview file={file} onLeave={() => setFile(null)} />;
  return (
    <Page
      title="Import"
      description="Bring in shipments. A newer file updates them, and the same file changes nothing."
      actions={
        <>
          <AddShipment />
          {mayImport && (
            <ButtonLink to="/imports/quotes" variant="default">
              Import quotes
            </ButtonLink>
          )}
          {me.may("manage") && (
            <ButtonLink to="/imports/invoices" variant="default">
              Import invoices
            </ButtonLink>
          )}
        </>
      }
    >
      {mayImport && (
        <DropZone examples={examples} onFile={setFile}>
          The CSV or Excel sheet that you already keep.
        </DropZone>
      )}
      <PastImports />
    </Page>
  );
}
