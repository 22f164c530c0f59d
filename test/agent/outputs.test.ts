import { expect, test } from "vitest";
import { sha256Hex } from "../../src/domain/canonical.ts";
import { readStream } from "../../src/store/journal.ts";
import { ok } from "../support/world.ts";
import { allowToTheEnd, decideCard, isAtRest, send, shareAgentWorld, silent } from "./support.ts";

const bench = await shareAgentWorld();
const { world, operator, double, sessionOf } = bench;

test("a download is the bytes that the journal hashed, from that run and no other", async () => {
  const story = await bench.newCase();
  const run = await bench.play(story);
  await ok(decideCard(operator, run, "approve"));
  const { outputs } = await allowToTheEnd(operator, run.id);
  const { filing } = (await readStream(world.services.db, `case:${story.caseId}`)).at(-1).data
    .agent;
  expect(filing.files.map(({ sha256 }) => sha256)).toEqual(
    outputs.files.map(({ sha256 }) => sha256),
  );

  const otherRun = await bench.play(await bench.newCase(), silent);
  for (const { name, sha256 } of outputs.files) {
    const { body, headers } = await operator.get(`agent/sessions/${run.id}/files/${sha256}`);
    expect(sha256Hex(body)).toBe(sha256);
    expect(body).toBe(sessionOf(run).disk.get(`/mnt/session/outputs/${name}`).toString());
    expect(headers.get("content-disposition")).toBe(`attachment; filename="agent-${name}"`);
    expect((await operator.get(`agent/sessions/${otherRun.id}/files/${sha256}`)).status).toBe(404);
  }
});

test("a file's name and kind mean nothing to a browser, and one too large is left out", async () => {
  const run = await bench.play(await bench.newCase(), async (stage, heard) => {
    if (heard.type === "user.message") return;
    const ours = { scope: { type: "session", id: stage.session.id }, downloadable: true };
    double.files.add('../a"\r\n\u0000b.html', Buffer.from("<script>1</script>"), ours);
    double.files.add("audit.json", Buffer.alloc(3_000_000), ours);
    double.files.list(stage.session.id);
    await stage.grade(heard.outcome_id, 0, async () => ({ result: "failed", explanation: "" }));
  });
  bench.agent.pace.listingPatienceMs = 0;
  await ok(send(operator, run, { type: "message", intent: "write_up" }));

  const { outputs } = await bench.when(run, isAtRest);
  expect(outputs).toMatchObject({
    files: [{ sizeBytes: 18 }],
    leftOut: 1,
    receipt: { check: "missing" },
  });
  const { headers } = await operator.get(
    `agent/sessions/${run.id}/files/${outputs.files[0].sha256}`,
  );
  expect(headers.get("content-type")).toBe("application/octet-stream");
  expect(headers.get("content-disposition")).toBe(
    'attachment; filename="agent-.._a____b.html.txt"',
  );
});
