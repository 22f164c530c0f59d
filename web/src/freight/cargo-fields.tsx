import {
  CloseButton,
  Group,
  NativeSelect,
  SimpleGrid,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { useForm } from "@mantine/form";
import { AddButton, nextKey, WholeNumberInput } from "../shipments/shipment-fields.tsx";
import { amountPattern, typedDecimal } from "../ui/money-input.tsx";
import type { FreightCargo, Package } from "./cargo-summary.tsx";

/** A form's `getInputProps`. */
type Bind = (field: string) => object;

export function FigureInput(props: TextInputProps) {
  return (
    <TextInput
      inputMode="decimal"
      autoComplete="off"
      pattern={amountPattern}
      title="A figure such as 1250, 1,250.5 or 12,5"
      {...props}
    />
  );
}

export function figureOf(typed: string | number): number | undefined {
  const text = String(typed).trim();
  return text === "" ? undefined : Number(typedDecimal(text));
}

export function typedFigure(figure: number | undefined): string {
  return figure?.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 10 }) ?? "";
}

const sides = { lengthCm: "Length, cm", widthCm: "Width, cm", heightCm: "Height, cm" };
type Size = Omit<Package, "count">;
type TypedSize = Record<keyof Size, string>;

export function typedSize(size: Size | undefined): TypedSize {
  return {
    lengthCm: typedFigure(size?.lengthCm),
    widthCm: typedFigure(size?.widthCm),
    heightCm: typedFigure(size?.heightCm),
  };
}

export function sizeOf(typed: TypedSize): Size | undefined {
  const [lengthCm, widthCm, heightCm] = sidesOf(typed).map(figureOf);
  if (lengthCm === undefined || widthCm === undefined || heightCm === undefined) return undefined;
  return { lengthCm, widthCm, heightCm };
}

function sidesOf({ lengthCm, widthCm, heightCm }: TypedSize): string[] {
  return [lengthCm, widthCm, heightCm];
}

function isBegun(size: TypedSize): boolean {
  return sidesOf(size).some((side) => side.trim() !== "");
}

interface SizeFieldsProps {
  typed: TypedSize;
  bind: Bind;
  required?: boolean;
}

/** A size is whole or absent, so one side makes the others required. */
export function SizeFields({ typed, bind, required }: SizeFieldsProps) {
  return Object.entries(sides).map(([side, label]) => (
    <FigureInput
      key={side}
      label={label}
      flex="1 1 80px"
      required={required || isBegun(typed)}
      {...bind(side)}
    />
  ));
}

type Handling = Pick<FreightCargo, "dangerousGoods" | "pickupAt">;

export function typedHandling({ dangerousGoods, pickupAt = "" }: Handling) {
  const danger = dangerousGoods === false ? "no" : dangerousGoods && "yes";
  return { danger: danger ?? "", dangerousGoods: dangerousGoods || "", pickupAt };
}

type TypedHandling = ReturnType<typeof typedHandling>;

export function handlingOf({ danger, dangerousGoods, pickupAt }: TypedHandling): Handling {
  const named = danger === "yes" && (dangerousGoods.trim() || "Dangerous goods");
  return { dangerousGoods: danger ? named : undefined, pickupAt: pickupAt.trim() || undefined };
}

const dangers = [
  { value: "", label: "Not known" },
  { value: "no", label: "No" },
  { value: "yes", label: "Yes" },
];

export function HandlingFields({ typed, bind }: { typed: TypedHandling; bind: Bind }) {
  return (
    <>
      <SimpleGrid cols={2} spacing="sm">
        <NativeSelect label="Dangerous goods" data={dangers} {...bind("danger")} />
        {typed.danger === "yes" && (
          <TextInput
            label="UN number and class"
            placeholder="UN3481, class 9"
            {...bind("dangerousGoods")}
          />
        )}
      </SimpleGrid>
      <TextInput label="Pick-up address" {...bind("pickupAt")} />
    </>
  );
}

function typedCargo(cargo: FreightCargo) {
  const rows = cargo.packages?.map((each, key) => ({ key, count: each.count, ...typedSize(each) }));
  const lone = { key: 0, count: cargo.packageCount ?? "", ...typedSize(undefined) };
  return {
    weightKg: typedFigure(cargo.weightKg),
    volumeM3: typedFigure(cargo.volumeM3),
    packages: (rows ?? [lone]) as (TypedSize & { key: number; count: number | string })[],
    ...typedHandling(cargo),
  };
}

function cargoOf(typed: ReturnType<typeof typedCargo>): FreightCargo {
  const counted = typed.packages.filter(({ count }) => count !== "");
  const packages = counted.flatMap((row) => {
    const size = sizeOf(row);
    return size ? [{ count: Number(row.count), ...size }] : [];
  });
  const count = counted.reduce((total, row) => total + Number(row.count), 0);
  const areSized = packages.length > 0 && packages.length === counted.length;
  return {
    weightKg: figureOf(typed.weightKg),
    volumeM3: figureOf(typed.volumeM3),
    packages: areSized ? packages : undefined,
    packageCount: areSized ? undefined : count || undefined,
    ...handlingOf(typed),
  };
}

interface FreightCargoFieldsProps {
  /** It is read once. Give the fields another `key` to start them again. */
  initial: FreightCargo;
  onChange(cargo: FreightCargo): void;
}

/** These belong in a `form`, whose own checks stop a figure or a size that is half typed. */
export function FreightCargoFields({ initial, onChange }: FreightCargoFieldsProps) {
  const form = useForm({
    initialValues: typedCargo(initial),
    onValuesChange: (typed) => onChange(cargoOf(typed)),
  });
  const { packages } = form.values;
  const hasSizes = packages.some(isBegun);
  const addSize = () =>
    form.insertListItem("packages", { key: nextKey(packages), count: "", ...typedSize(undefined) });

  return (
    <>
      <SimpleGrid cols={2} spacing="sm">
        <FigureInput label="Gross weight, kg" data-autofocus {...form.getInputProps("weightKg")} />
        <FigureInput
          label="Volume, m³"
          placeholder="Or give the sizes"
          {...form.getInputProps("volumeM3")}
        />
      </SimpleGrid>
      {packages.map((row, place) => {
        const bind = (field: string) => form.getInputProps(`packages.${place}.${field}`);
        return (
          <Group
            key={row.key}
            role="group"
            aria-label={`Size ${place + 1}`}
            gap="sm"
            align="flex-end"
          >
            <WholeNumberInput
              label="Packages"
              min={1}
              flex="1 1 80px"
              required={isBegun(row)}
              {...bind("count")}
            />
            <SizeFields typed={row} bind={bind} required={hasSizes && row.count !== ""} />
            {packages.length > 1 && (
              <CloseButton
                aria-label={`Remove size ${place + 1}`}
                mb={4}
                onClick={() => form.removeListItem("packages", place)}
              />
            )}
          </Group>
        );
      })}
      <AddButton label="Add packages of another size" onClick={addSize} />
      <HandlingFields typed={form.values} bind={form.getInputProps} />
    </>
  );
}
