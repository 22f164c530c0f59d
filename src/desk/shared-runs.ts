/**
 * Lets callers who come together share one run. Each waits for a run that starts after it asked,
 * so none is given an answer older than its question.
 */
export function sharedRuns(run: () => Promise<void>): () => Promise<void> {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | null = null;

  return () => {
    next ??= current.then(() => {
      next = null;
      const started = run();
      current = started.catch(() => {});
      return started;
    });
    return next;
  };
}
