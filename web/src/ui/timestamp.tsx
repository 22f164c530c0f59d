import { useWorkspace } from "../api/queries.ts";
import { formatInstant, formatRelative } from "./format.ts";

/** Shows an instant in the viewer's zone or, if `relative`, measured from the server's clock. */
export function Timestamp({ at, relative }: { at: string; relative?: boolean }) {
  const { now } = useWorkspace();
  const exact = formatInstant(at);
  return (
    <time dateTime={at} title={relative ? exact : at}>
      {relative ? formatRelative(at, now) : exact}
    </time>
  );
}
