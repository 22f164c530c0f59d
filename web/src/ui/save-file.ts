/** The download stays available long enough for a browser that asks where to save it. */
const keptMs = 60_000;

/** With a plain link, a refusal would be saved under the file's name instead of being shown. */
export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), keptMs);
}
