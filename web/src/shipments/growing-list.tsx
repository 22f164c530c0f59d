import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatCount } from "../ui/format.ts";

const step = 20;

/** For the rows of a long form. Pages would hide what was typed from the browser's checks. */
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
