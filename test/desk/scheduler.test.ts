import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { BookingWorker, stepsAtOnceMax } from "../../src/desk/bookings/worker.ts";
import { pollMs, startScheduler } from "../../src/desk/scheduler.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
const never = () => new Promise(() => {});

/** A job whose work, once done, is no longer due. */
function jobDueIn(ms: number, work = async () => {}) {
  const due = { at: performance.now() + ms };
  const run = vi.fn(async () => {
    await work();
    due.at = Infinity;
  });
  return { name: "job", restMs: 1000, due, run };
}

function schedule(...jobs) {
  const log = { error: vi.fn() };
  const read = vi.fn(async (wanted) => wanted.map(({ at }) => at - performance.now()));
  return { ...startScheduler({ jobs, log, readWaitsMs: read }), read, log };
}

describe("the scheduler", () => {
  test("with nothing due, reads the store once a poll and runs nothing", async () => {
    const job = jobDueIn(Infinity);
    const { read } = schedule(job);
    await pass(3 * pollMs - 1);
    expect(read).toHaveBeenCalledTimes(3);
    expect(job.run).not.toHaveBeenCalled();
  });

  test("sleeps until a job is due, without reading again", async () => {
    const job = jobDueIn(1500);
    const { read } = schedule(job);
    await pass(1499);
    expect(job.run).not.toHaveBeenCalled();
    expect(read).toHaveBeenCalledTimes(1);
    await pass(1);
    expect(job.run).toHaveBeenCalledTimes(1);
  });

  test("a burst of commits costs one read, which finds the new work", async () => {
    const job = jobDueIn(Infinity);
    const { read, wake } = schedule(job);
    await pass(10);
    job.due.at = 0;
    for (let commits = 0; commits < 50; commits += 1) wake();
    await pass(90);
    expect(read).toHaveBeenCalledTimes(2);
    expect(job.run).toHaveBeenCalledTimes(1);
  });

  test("work whose wake-up was lost is found by the poll", async () => {
    const job = jobDueIn(Infinity);
    schedule(job);
    await pass(10);
    job.due.at = 0;
    await pass(pollMs);
    expect(job.run).toHaveBeenCalledTimes(1);
  });

  test("a job that hangs runs once, and one that fails is tried again, while the rest go on", async () => {
    const hanging = jobDueIn(0, never);
    const failing = jobDueIn(0, () => Promise.reject(new Error("No.")));
    const sound = jobDueIn(2000);
    const { log } = schedule(hanging, failing, sound);
    await pass(2500);
    expect([hanging, failing, sound].map(({ run }) => run.mock.calls.length)).toEqual([1, 3, 1]);
    expect(log.error).toHaveBeenCalledTimes(3);
  });

  test("an outage of the store is logged, and work goes on after it", async () => {
    const job = jobDueIn(Infinity);
    const { read, wake, log } = schedule(job);
    await pass(200);
    job.due.at = 0;
    read.mockRejectedValueOnce(new Error("Connection refused"));
    wake();
    await pass(1100);
    expect(log.error).toHaveBeenCalledTimes(1);
    expect(job.run).toHaveBeenCalledTimes(1);
  });

  test("stopping waits for the job in hand, and starts no other", async () => {
    const slow = jobDueIn(0, () => new Promise((resolve) => setTimeout(resolve, 3000)));
    const later = jobDueIn(1000);
    const scheduler = schedule(slow, later);
    await pass(10);
    const stopped = vi.fn();
    scheduler.stop().then(stopped);
    await pass(2000);
    expect(stopped).not.toHaveBeenCalled();
    await pass(1000);
    expect(stopped).toHaveBeenCalled();
    expect(later.run).not.toHaveBeenCalled();
  });
});

describe("the booking worker", () => {
  function workerOn(due: string[]) {
    const takeStep = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 1000)));
    const lease = async (count: number) => due.splice(0, count);
    const onError = vi.fn();
    return { worker: new BookingWorker({ lease, takeStep, onError }), takeStep, onError };
  }

  test("leases only what it has room for, and more once a step ends", async () => {
    const due = Array.from({ length: stepsAtOnceMax + 1 }, (_, at) => `B-${at}`);
    const { worker, takeStep } = workerOn(due);
    await worker.takeDue();
    worker.takeDue();
    await pass(999);
    expect(due).toHaveLength(1);
    await pass(1);
    expect(takeStep).toHaveBeenCalledTimes(stepsAtOnceMax + 1);
  });

  test("a booking that falls due during its step takes one more, afterwards", async () => {
    const { worker, takeStep } = workerOn([]);
    for (const _ of [1, 2, 3]) worker.runNow("B-1");
    await pass(999);
    expect(takeStep).toHaveBeenCalledTimes(1);
    await pass(5000);
    expect(takeStep).toHaveBeenCalledTimes(2);
  });

  test("a step that fails is reported, and frees its place", async () => {
    const { worker, takeStep, onError } = workerOn([]);
    const failure = new Error("No.");
    takeStep.mockRejectedValueOnce(failure);
    await worker.runNow("B-1");
    expect(onError).toHaveBeenCalledWith(failure);
    worker.runNow("B-1");
    expect(takeStep).toHaveBeenCalledTimes(2);
  });
});
