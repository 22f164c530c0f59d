import {
  Button,
  CloseButton,
  Group,
  NativeSelect,
  NumberInput,
  type NumberInputProps,
  SimpleGrid,
  TextInput,
} from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { zonesWith } from "../ui/zones.ts";
import { type Identifier, identifierLabels } from "./field-labels.ts";

// The fields that adding a shipment and correcting one have in common.

/** A form's `getInputProps`, for these fields. */
type Bind<Values> = (field: keyof Values & string) => object;

export function WholeNumberInput(props: NumberInputProps) {
  return (
    <NumberInput
      allowDecimal={false}
      allowNegative={false}
      thousandSeparator=","
      hideControls
      {...props}
    />
  );
}

export function AddButton({ label, onClick }: { label: string; onClick(): void }) {
  return (
    <Group>
      <Button variant="default" size="xs" leftSection={<IconPlus size={14} />} onClick={onClick}>
        {label}
      </Button>
    </Group>
  );
}

export const blankLine = { units: "" as number | string, promisedBy: "", item: "", customer: "" };

interface LineFieldsProps {
  bind: Bind<typeof blankLine>;
  takesFocus?: boolean;
}

export function LineFields({ bind, takesFocus }: LineFieldsProps) {
  return (
    <SimpleGrid cols={2} spacing="sm" verticalSpacing="xs">
      <WholeNumberInput
        label="Quantity"
        required
        min={1}
        autoFocus={takesFocus}
        data-autofocus={takesFocus || undefined}
        {...bind("units")}
      />
      <TextInput label="Promised by" type="date" required {...bind("promisedBy")} />
      <TextInput label="Item" {...bind("item")} />
      <TextInput label="Customer" {...bind("customer")} />
    </SimpleGrid>
  );
}

export const blankJourney = {
  origin: "",
  carrier: "",
  supplier: "",
  mode: "",
  onwardDays: "" as number | string,
  timeZone: "",
};

export function JourneyFields({ bind, zone }: { bind: Bind<typeof blankJourney>; zone?: string }) {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="xs">
      <TextInput label="Origin" {...bind("origin")} />
      <TextInput label="Supplier" {...bind("supplier")} />
      <TextInput label="Carrier" {...bind("carrier")} />
      <TextInput label="Mode" placeholder="Ocean, air or road" {...bind("mode")} />
      <WholeNumberInput
        label="Days from port to door"
        placeholder="The lane's, or the default"
        {...bind("onwardDays")}
      />
      <NativeSelect
        label="Time zone of its dates"
        data={[
          { value: "", label: "The destination's, where it is known" },
          ...zonesWith(zone ?? "UTC"),
        ]}
        {...bind("timeZone")}
      />
    </SimpleGrid>
  );
}

export type IdentifierRow = Identifier & { key: number };

export function nextKey(rows: { key: number }[]): number {
  return Math.max(0, ...rows.map(({ key }) => key)) + 1;
}

export function typedIdentifiers(rows: IdentifierRow[]): Identifier[] {
  return rows.map(({ type, value }) => ({ type, value: value.trim() })).filter((it) => it.value);
}

const identifierKinds = Object.entries(identifierLabels).map(([value, label]) => ({
  value,
  label,
}));

interface IdentifierFieldsProps {
  rows: IdentifierRow[];
  onChange(rows: IdentifierRow[]): void;
}

export function IdentifierFields({ rows, onChange }: IdentifierFieldsProps) {
  const edit = (row: IdentifierRow, change: Partial<Identifier>) =>
    onChange(rows.map((each) => (each === row ? { ...row, ...change } : each)));
  return (
    <>
      {rows.map((row) => (
        <Group key={row.key} gap={6} wrap="nowrap">
          <NativeSelect
            aria-label="Kind of number"
            flex="0 0 150px"
            autoFocus
            data={identifierKinds}
            value={row.type}
            onChange={({ target }) => edit(row, { type: target.value as Identifier["type"] })}
          />
          <TextInput
            aria-label={identifierLabels[row.type]}
            flex={1}
            value={row.value}
            onChange={({ target }) => edit(row, { value: target.value })}
          />
          <CloseButton
            aria-label={`Remove ${row.value || "this number"}`}
            onClick={() => onChange(rows.filter((each) => each !== row))}
          />
        </Group>
      ))}
      <AddButton
        label="Add a container, order or other number"
        onClick={() => onChange([...rows, { key: nextKey(rows), type: "container", value: "" }])}
      />
    </>
  );
}
