import { Button } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { answerOf, api, byId, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { saveFile } from "../ui/save-file.ts";

async function download(bookingId: string) {
  const request = api.GET("/api/v1/bookings/{id}/label", { ...byId(bookingId), parseAs: "blob" });
  const file = await answerOf(request);
  const disposition = (await request).response.headers.get("content-disposition");
  saveFile(disposition?.match(/filename="(.+)"/)?.[1] ?? "label", file);
}

export function LabelButton({ booking }: { booking: Schemas["Booking"] }) {
  const save = useAction(() => download(booking.id), { toastRefusal: true });
  if (!booking.allowed.includes("download_label")) return null;
  return (
    <Button
      size="xs"
      leftSection={<IconDownload size={14} />}
      loading={save.isPending}
      onClick={() => save.mutate()}
    >
      Download the label
    </Button>
  );
}
