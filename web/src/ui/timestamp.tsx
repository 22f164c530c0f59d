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

/** For what has happened. Our reading of the server's clock can be a few seconds behind it. */
export function Ago({ at }: { at: string }) {
  const { now } = useWorkspace();
  return (
    <time dateTime={at} title={formatInstant(at)}>
      {formatRelative(at, at > now ? at : now)}
    </time>
  );
}
