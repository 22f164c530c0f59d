export type AttachmentTables = Record<never, never>;
