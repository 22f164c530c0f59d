import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";

/** Exact enough that no sheet's header, such as "[ref],[qty]", passes for it. */
export const jsonOpening = /^(\{\s*["}]|\[\s*(\{|\]|null\b))/;

/** Room for a whole licence. */
const commentBytesMax = 64 * 1024;
const comments = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** A sheet's title row may look like a comment too, so what follows the comments decides. */
export function isJsonBehindComments(bytes: Uint8Array): boolean {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
  const opening = decoder.decode(bytes.subarray(0, commentBytesMax));
  return /^[\s{[]*\/[/*]/.test(opening) && jsonOpening.test(opening.replace(comments, "").trim());
}
