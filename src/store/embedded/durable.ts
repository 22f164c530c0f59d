import fs from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";

/** As shipped, PGlite never syncs: PostgreSQL runs with `-F`, on a file system with no fsync. */
export function startDurably(folder: string, files = new SyncingFS(folder)): Promise<PGlite> {
  const settings = [
    "fsync=on",
    "wal_sync_method=fsync", // fdatasync, the default, does nothing in WebAssembly
    "timezone=UTC",
    "default_statistics_target=10", // every request waits while a table is sampled
  ];
  return PGlite.create({
    fs: files,
    startParams: [
      ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
      ...settings.flatMap((setting) => ["-c", setting]),
    ],
  });
}

export class SyncingFS extends NodeFS {
  #streams: (Stream | null)[] = [];

  override async init(...args: Parameters<NodeFS["init"]>) {
    const { emscriptenOpts } = await super.init(...args);
    const findStreams = (module: object) => {
      this.#streams = (module as { FS: { streams: Stream[] } }).FS.streams;
    };
    const preRun = [...(emscriptenOpts.preRun ?? []), addFsync, findStreams];
    return { emscriptenOpts: { ...emscriptenOpts, preRun } };
  }

  /** Closes the files of an engine that has crashed, which must not be asked to write any more. */
  abandon(): void {
    const descriptors = new Set(this.#streams.splice(0).flatMap((stream) => stream?.nfd ?? []));
    for (const descriptor of descriptors) fs.closeSync(descriptor);
  }
}

interface Stream {
  nfd?: number;
  node: unknown;
}

/** The internals of Emscripten's file system that the hook relies on. */
interface NodeFileSystem {
  stream_ops: { fsync?(stream: Stream): number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

function addFsync(module: object): void {
  const { NODEFS } = module as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    NODEFS.tryFSOperation(() => {
      if (nfd === undefined) syncFolder(NODEFS.realPath(node));
      else fs.fsyncSync(nfd);
    });
    return 0;
  };
}

export function syncFolder(path: string): void {
  // Windows cannot sync a folder. NTFS journals its entries instead.
  if (process.platform !== "win32") syncPath(path, "r");
}

export function syncFile(path: string): void {
  syncPath(path, "r+");
}

function syncPath(path: string, flags: string): void {
  const fd = fs.openSync(path, flags);
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}
