import { notifications } from "@mantine/notifications";
import type { Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { counted } from "../ui/format.ts";

/** A write to several cases, which then says how many it reached and why any was left out. */
export function useBulk<Input>(
  write: (input: Input) => Promise<Schemas["BulkOutcome"]>,
  { did, onDone }: { did: string; onDone?(): void },
) {
  function report({ done, refused }: Schemas["BulkOutcome"]) {
    if (done.length > 0) notifications.show({ message: `${did} ${counted(done.length, "case")}.` });
    if (refused.length > 0) {
      notifications.show({
        color: "red",
        title: `Left out: ${counted(refused.length, "case")}`,
        message: refused
          .slice(0, 5)
          .map(({ id, message }) => `${id}: ${message}`)
          .join(" "),
        autoClose: false,
      });
    }
    onDone?.();
  }
  return useAction(write, { onDone: report, toastRefusal: true });
}
