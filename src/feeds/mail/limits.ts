const megabyte = 1024 * 1024;

export const mailBytesMax = 15 * megabyte;

/** Anybody can write to the desk, so each dimension of a message is bounded. */
export const mailLimits = {
  /** For the body, and for each attachment. */
  textLengthMax: 200_000,
  headerLengthMax: 998,
  threadIdsMax: 50,
  attachmentsMax: 20,
  /** Messages attached to messages. */
  depthMax: 2,
  pdfPagesMax: 50,
  workbookUnzippedBytesMax: 10 * megabyte,
  /** For all the files of one message together. */
  readingMsMax: 30_000,
  readingBytesMax: 750 * megabyte,
};
