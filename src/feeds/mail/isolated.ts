import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Jobs } from "./file-worker.js";
import { mailLimits } from "./limits.ts";

/**
 * Opens a file in another thread, because a damaged one can keep its library busy for ever or
 * fill the memory. The result is null for such a file, and for one that the library rejects.
 */
export async function openIsolated<Job extends keyof Jobs>(
  job: Job,
  bytes: Uint8Array,
  deadline: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Job]>> | null> {
  const worker = new Worker(new URL("./file-worker.js", import.meta.url), {
    workerData: { job, bytes: new Uint8Array(bytes), limits: mailLimits },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 256 },
  });
  worker.on("error", () => {}).on("exit", () => worker.emit("message", null));

  // `resourceLimits` leaves out buffers, and that is where a compressed stream unfolds.
  const memoryMax = process.memoryUsage.rss() + mailLimits.readingBytesMax;
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() > memoryMax) void worker.terminate();
  }, 50);
  try {
    const [result] = await once(worker, "message", { signal: deadline });
    return result;
  } catch {
    return null;
  } finally {
    clearInterval(watch);
    await worker.terminate();
  }
}
