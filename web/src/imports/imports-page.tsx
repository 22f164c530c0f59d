import { useState } from "react";
import { useMe } from "../api/queries.ts";
import { Page } from "../ui/page.tsx";
import { DropZone } from "./drop-zone.tsx";
import { FileReview } from "./file-review.tsx";
import { PastImports } from "./past-imports.tsx";

export function ImportsPage() {
  const [file, setFile] = useState<File | null>(null);
  const mayImport = useMe().may("contribute");

  if (file) return <FileReview file={file} onLeave={() => setFile(null)} />;
  return (
    <Page
      title="Import"
      description="Bring in shipments. A newer file updates them, and the same file changes nothing."
    >
      {mayImport && <DropZone onFile={setFile} />}
      <PastImports />
    </Page>
  );
}
