import { NativeSelect, NumberInput, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { exceptionKinds } from "../queue/stage.tsx";
import { FormModal } from "../ui/form-modal.tsx";
import { words } from "../ui/format.ts";

type Kind = Schemas["ExceptionKind"];

const claimable: Kind[] = ["damage", "shortage", "loss"];

const blank = {
  eta: "",
  etaPlace: "",
  exception: "" as Kind | "",
  unitsAffected: "" as number | "",
  cleared: "" as Kind | "",
  bookingId: "",
  carrierText: "",
  note: "",
};

interface ReportModalProps {
  shipment: Schemas["Shipment"];
  /** Bookings that the news could be about. */
  legs?: Schemas["Booking"][];
  onReported?(caseId: string | null): void;
  onClose(): void;
}

export function ReportModal({ shipment, legs = [], onReported, onClose }: ReportModalProps) {
  const isUnderWay = shipment.state === "under_way";
  const kinds = isUnderWay ? exceptionKinds : claimable;
  const form = useForm<typeof blank>({
    initialValues: { ...blank, exception: isUnderWay ? "" : "damage" },
  });
  const params = { path: { reference: shipment.reference } };
  const takesPlace = form.values.eta !== "" && form.values.bookingId === "";
  const body = { ...form.values, etaPlace: takesPlace ? form.values.etaPlace : "" };
  const report = useAction(
    () => answerOf(api.POST("/api/v1/shipments/{reference}/reports", { params, body })),
    {
      onDone({ caseId }) {
        onClose();
        onReported?.(caseId);
      },
    },
  );

  const standing = [...new Set(shipment.exceptions.map(({ kind }) => kind))].filter((kind) =>
    kinds.includes(kind),
  );
  const bookedLegs = legs.flatMap(({ id, status, action, receipt }) =>
    status === "booked"
      ? { value: id, label: `Booking ${receipt?.bookingReference} with ${action.provider}` }
      : [],
  );

  return (
    <FormModal
      title={`What you have heard of ${shipment.reference}`}
      submitLabel="Report"
      action={report}
      onSubmit={report.mutate}
      onClose={onClose}
    >
      {bookedLegs.length > 0 && (
        <NativeSelect
          label="It is about"
          data={[{ value: "", label: "The shipment" }, ...bookedLegs]}
          {...form.getInputProps("bookingId")}
        />
      )}
      <SimpleGrid cols={2} verticalSpacing="sm">
        {isUnderWay && (
          <>
            <TextInput label="New ETA" type="date" data-autofocus {...form.getInputProps("eta")} />
            <TextInput
              label="ETA at which port?"
              placeholder="None: at the door"
              disabled={!takesPlace}
              {...form.getInputProps("etaPlace")}
            />
          </>
        )}
        <NativeSelect
          label="Exception"
          data={choices(kinds)}
          {...form.getInputProps("exception")}
        />
        <NumberInput
          label="Units affected"
          placeholder="All"
          min={1}
          allowDecimal={false}
          hideControls
          disabled={!form.values.exception}
          {...form.getInputProps("unitsAffected")}
        />
      </SimpleGrid>
      {standing.length > 0 && (
        <NativeSelect
          label="Now over"
          description={
            claimable.some((kind) => kind === form.values.cleared) &&
            "Its claim is dropped too, unless somebody has worked on it."
          }
          data={choices(standing)}
          {...form.getInputProps("cleared")}
        />
      )}
      <Textarea
        label="What the carrier wrote"
        description="Kept word for word. Only the fields above change the case."
        {...form.getInputProps("carrierText")}
      />
      <Textarea label="Your note" {...form.getInputProps("note")} />
    </FormModal>
  );
}

function choices(among: Kind[]) {
  return [{ value: "", label: "None" }, ...among.map((value) => ({ value, label: words(value) }))];
}
