import type { BetaFileMetadata } from "@anthropic-ai/sdk/resources/beta/files";
import { known, newId, timestamp } from "./wire.ts";

interface StoredFile {
  metadata: BetaFileMetadata;
  content: Buffer;
  /** A session's outputs are missing from so many listings before they show. */
  listingsToMiss: number;
}

export class Files {
  readonly all: StoredFile[] = [];

  find(id: string): StoredFile {
    return known(
      this.all.find(({ metadata }) => metadata.id === id),
      "file",
    );
  }

  add(filename: string, content: Buffer, about: Pick<BetaFileMetadata, "scope" | "downloadable">) {
    const metadata: BetaFileMetadata = {
      type: "file",
      id: newId("file"),
      created_at: timestamp(),
      filename,
      mime_type: "application/octet-stream",
      size_bytes: content.length,
      ...about,
    };
    this.all.push({ metadata, content, listingsToMiss: about.downloadable ? 1 : 0 });
    return metadata;
  }

  /** Newest first. Without a scope it gives uploads only, and none of any session's outputs. */
  list(scopeId: string | undefined): BetaFileMetadata[] {
    const inScope = this.all.filter(({ metadata }) => metadata.scope?.id === scopeId);
    const shown = inScope.filter((file) => file.listingsToMiss === 0);
    for (const file of inScope) file.listingsToMiss = 0;
    return shown.map(({ metadata }) => metadata).reverse();
  }
}
