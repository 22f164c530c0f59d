import { useWorkspace } from "../api/queries.ts";
import { formatInstant, formatRelative } from "./format.ts";

/** An instant in the viewer's zone or, if `relative`, against the clock that the rules go by. */
export function Moment({ at, relative }: { at: string; relative?: boolean }) {
  const { now } = useWorkspace();
  const exact = formatInstant(at);
  return (
    <time dateTime={at} title={relative ? exact : at}>
      {relative ? formatRelative(at, now) : exact}
    </time>
  );
}
