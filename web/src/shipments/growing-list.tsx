import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatCount } from "../ui/format.ts";

const step = 20;

/** A long form's rows grow and are not paged, since the browser validates only the fields shown. */
export function GrowingList({ children }: { children: ReactNode[] }) {
  const [length, setLength] = useState(step);
  const hidden = children.length - length;
  return (
    <>
      {children.slice(0, length)}
      {hidden > 0 && (
        <Button variant="subtle" size="xs" onClick={() => setLength(length + step)}>
          Show more, of {formatCount(hidden)} left
        </Button>
      )}
    </>
  );
}
