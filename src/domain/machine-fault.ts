/** A fault of the machine, which no request and no record is to blame for. */
export interface MachineFault {
  code: "disk_full" | "cannot_write";
  message: string;
}

const diskFull: MachineFault = {
  code: "disk_full",
  message:
    "The server's disk is full, so it cannot save changes. Ask whoever runs it to make room. " +
    "It carries on by itself after that.",
};

const cannotWrite: MachineFault = {
  code: "cannot_write",
  message:
    "The server cannot save changes: its disk or its database is failing, or is read-only. " +
    "Tell whoever runs it. Its log has the details.",
};

/** By the codes of the operating system, and of PostgreSQL. */
const faultByCode = new Map([
  ...["ENOSPC", "EDQUOT", "EFBIG", "53100"].map((code) => [code, diskFull] as const),
  ...["EIO", "EROFS", "58030", "25006", "store_stopped"].map(
    (code) => [code, cannotWrite] as const,
  ),
]);

export function machineFaultIn(error: unknown): MachineFault | null {
  if (!(error instanceof Error)) return null;
  // PostgreSQL has no code for a limit on the size of a file.
  if (/^could not .*: File too large$/.test(error.message)) return diskFull;
  const { code = "" } = error as { code?: string };
  return machineFaultIn(error.cause) ?? faultByCode.get(code) ?? null;
}
