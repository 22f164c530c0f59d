import { TextLink } from "../ui/links.tsx";
import type { Filters } from "./filters.ts";

let lastFilters: Filters = {};

export function rememberFilters(filters: Filters): void {
  lastFilters = filters;
}

/** Back to the queue as it was left. */
export function QueueLink() {
  return (
    <TextLink to="/" search={lastFilters} aria-keyshortcuts="u" underline="always">
      Queue
    </TextLink>
  );
}
