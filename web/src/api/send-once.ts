// Gives each submission an Idempotency-Key, so that sending it twice cannot make two records.

/** The keys of submissions that are on their way, or whose outcome never came back. */
const unsettled = new Map<string, string>();
/** The answers to what the latest click submitted. The second half of a double click shares them. */
const ofThisClick = new Map<string, Promise<Response>>();

function noticeInput(event: UIEvent): void {
  const isSecondClick = event.type === "click" && event.detail > 1;
  if (!isSecondClick) ofThisClick.clear();
}
addEventListener("click", noticeInput, { capture: true });
addEventListener("keydown", noticeInput, { capture: true });
addEventListener("drop", noticeInput, { capture: true });

export async function sendOnce(request: Request): Promise<Response> {
  const onlyReads = /\/(preview|forwarder-link)$/.test(request.url);
  if (request.method !== "POST" || onlyReads) return fetch(request);

  const submission = `${request.url} ${await contentOf(request.clone())}`;
  const answer = ofThisClick.get(submission) ?? sendWithKey(request, submission);
  ofThisClick.set(submission, answer);
  return (await answer).clone();
}

async function sendWithKey(request: Request, submission: string): Promise<Response> {
  const key = unsettled.get(submission) ?? newKey();
  unsettled.set(submission, key);
  request.headers.set("Idempotency-Key", key);

  const response = await fetch(request);
  if (response.status < 500) unsettled.delete(submission);
  return response;
}

/** A form's boundary is new each time, so its parts are compared instead. */
async function contentOf(request: Request): Promise<string> {
  if (!request.headers.get("content-type")?.startsWith("multipart/")) return request.text();
  const parts: unknown[] = [];
  (await request.formData()).forEach((value, name) => {
    parts.push(name, typeof value === "string" ? value : [value.name, value.size]);
  });
  return JSON.stringify(parts);
}

/** `crypto.randomUUID` is missing from a page that came over plain http. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
