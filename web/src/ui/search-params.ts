/** Gives these query parameters as text, because the router reads `?search=1234` as a number. */
export function searchParamsAsText(address: Record<string, unknown>, fields: readonly string[]) {
  return Object.fromEntries(
    fields.map((field) => [field, String(address[field] ?? "").trim() || undefined]),
  );
}
