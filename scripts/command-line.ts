// What the long-running scripts share: their numeric options, and how they are stopped.
import { InvalidArgumentError } from "commander";

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, from 1.");
}

/** Ctrl-C then aborts the signal and not the process, so that the script can clean up first. */
export function catchInterruption(): AbortSignal {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => interruption.abort());
  return interruption.signal;
}
