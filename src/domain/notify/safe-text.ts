const charactersMax = 200;

/** Removes line breaks and direction marks, so that typed text cannot pose as other text. */
export function oneLine(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  const kept = characters.slice(0, charactersMax).join("");
  return characters.length > charactersMax ? `${kept}…` : kept;
}

/** Escapes what counts as markup in Slack, and in HTML outside an attribute. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
