import { readTracking } from "../../src/feeds/tracking/read-tracking.ts";

/** Reads text, bytes, or a value to be sent as JSON. */
export function readMessage(message, options = {}) {
  const isRaw = typeof message === "string" || Buffer.isBuffer(message);
  return readTracking(Buffer.from(isRaw ? message : JSON.stringify(message)), options);
}

export const valuesOf = ({ references }) => references.map(({ value }) => value);
