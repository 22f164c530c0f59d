import type { GeneratedAlways } from "kysely";

export interface AttachmentTables {
  attachments: { sha256: GeneratedAlways<string>; body: Uint8Array };
}
