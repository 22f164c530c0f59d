const charactersMax = 200;

/** Typed text, made unable to start a line of its own or to turn its neighbours back to front. */
export function oneLine(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  const kept = characters.slice(0, charactersMax).join("");
  return characters.length > charactersMax ? `${kept}…` : kept;
}
