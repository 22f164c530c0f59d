import { setTimeout as sleep } from "node:timers/promises";
import { minuteMs } from "../domain/time.ts";
import type { openDemoWorkspace } from "./demo-workspace.ts";
import { serveWorkspace } from "./serving.ts";

type Demo = Awaited<ReturnType<typeof openDemoWorkspace>>;

interface PublicDemoOptions {
  host: string;
  port: number;
  publicUrl?: string;
  stopRequested: Promise<void>;
  /** Runs `use` on a new demo, and throws that demo away afterwards. */
  withDemo(use: (demo: Demo) => Promise<void>): Promise<void>;
  lifetimeMs?: number;
}

/** This token guards nothing, since a visitor is signed in by opening any page. */
const token = "public";

/**
 * Visitors share three cases and soon use them up, so the demo starts afresh every quarter of an
 * hour. It is told only its address, and is given no agent, whatever the environment holds.
 */
export async function hostPublicDemo(options: PublicDemoOptions): Promise<void> {
  const { host, publicUrl, stopRequested, withDemo, lifetimeMs = 15 * minuteMs } = options;
  const stopping = new AbortController();
  stopRequested.then(() => stopping.abort());
  let { port } = options;

  while (!stopping.signal.aborted) {
    await withDemo(async (demo) => {
      const controls = { ...demo, token, isPublic: true };
      const serving = await serveWorkspace(demo, { host, port, publicUrl, demo: controls });
      port = serving.port;
      demo.clock.run();
      console.log(
        `The public demo is running. All of it is synthetic: ${serving.url}/demo#${token}`,
      );

      await sleep(lifetimeMs, undefined, { signal: stopping.signal }).catch(() => {});
      await serving.stop();
    });
  }
}
