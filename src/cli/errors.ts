import { Refused } from "../domain/refusal.ts";

/** Ends a command with this message and exit code 1. */
export class CommandError extends Error {
  override readonly name = "CommandError";
}

/** Whether the message says it all. Anything else is a bug, and keeps its stack. */
export function isExpected(error: unknown): error is Error {
  const isFromTheSystem = error instanceof Error && "syscall" in error;
  return error instanceof CommandError || error instanceof Refused || isFromTheSystem;
}
