import { z } from "zod";
import { untrusted } from "../../domain/text.ts";
import { type Response, read } from "../wire.ts";

const errorBody = z.object({
  error: z.object({
    code: z.string(),
    message: z.unknown(),
    errors: z.array(z.unknown()).catch([]),
  }),
});
const fieldError = z.object({ field: z.string(), message: z.string() });

/** EasyPost answers with these statuses before a request reaches any carrier. */
const neverReachedCarrier = [401, 402, 403, 404, 429];

/**
 * Codes that mean that nothing was done. It is a list of the sure ones, because others under the
 * same status mean the opposite: POSTAGE.EXISTS, POSTAGE.NO_RESPONSE, PURCHASE.IN_PROGRESS.
 */
const refusals = [
  /^(ADDRESS|PARCEL|PARAMETER)\./,
  /^SHIPMENT\.(INVALID|MISSING_|CUSTOMS_INFO\.|OPTIONS\.|RATES?\.|REFUND\.UNAVAILABLE$)/,
  /^SHIPMENT\.POSTAGE\.(FAILURE|REQUIRED|ASCII|INVALID_FORMAT|FORMAT_UNAVAILABLE)$/,
];

/** What EasyPost said, if this is its own error and not a proxy's. */
export function errorIn({ status, body }: Response) {
  const error = status >= 400 && status < 500 ? read(body, errorBody)?.error : undefined;
  if (!error) return null;
  const { code, message, errors } = error;
  const isRefusal =
    neverReachedCarrier.includes(status) || refusals.some((each) => each.test(code));
  const said = [message, ...errors].filter(Boolean).map(inWords).join(" ");
  return { isRefusal, reason: untrusted(`${code}: ${said}`) };
}

function inWords(detail: unknown): string {
  const named = fieldError.safeParse(detail).data;
  if (named) return `${named.field} ${named.message}.`;
  return typeof detail === "string" ? detail : JSON.stringify(detail);
}
