import { Checkbox, Group, SimpleGrid, Text, TextInput, VisuallyHidden } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { answerOf, api, type Schemas } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { WholeNumberInput } from "../shipments/shipment-fields.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { FormModal, ModalButton } from "../ui/form-modal.tsx";
import { counted } from "../ui/format.ts";
import { byCursor, LoadMore } from "../ui/load-more.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/section.tsx";
import {
  FigureInput,
  figureOf,
  HandlingFields,
  handlingOf,
  SizeFields,
  sizeOf,
  typedFigure,
  typedHandling,
  typedSize,
} from "./cargo-fields.tsx";
import { formatMeasure, formatSize } from "./cargo-summary.tsx";

export type ItemDefault = Schemas["ItemDefault"];

const columns: Column<ItemDefault>[] = [
  { title: "Item", cell: ({ item }) => item, note: ({ dangerousGoods }) => dangerousGoods },
  {
    title: "One unit",
    cell: ({ unitWeightKg }) => formatMeasure(unitWeightKg, "kg"),
    note: ({ unitVolumeM3 }) => formatMeasure(unitVolumeM3, "m³"),
  },
  {
    title: "One package",
    cell: ({ packageSize }) => packageSize && formatSize(packageSize),
    note: ({ unitsPerPackage }) => unitsPerPackage && `Holds ${counted(unitsPerPackage, "unit")}`,
  },
  { title: "Pick up at", cell: ({ pickupAt }) => pickupAt },
];

const changeColumn: Column<ItemDefault> = {
  title: "Change",
  head: <VisuallyHidden>Change</VisuallyHidden>,
  align: "right",
  width: 96,
  cell: (usual) => (
    <ModalButton label="Change" aria-label={`Change ${usual.item}`} size="compact-xs">
      {(close) => <ItemDefaultModal usual={usual} onClose={close} />}
    </ModalButton>
  ),
};

export function ItemDefaults() {
  const mayChange = useMe().may("contribute");
  const [typed, setTyped] = useInputState("");
  const [search] = useDebouncedValue(typed.trim() || undefined, 200);
  const list = useInfiniteQuery({
    queryKey: ["item-defaults", search],
    queryFn: ({ pageParam: cursor }) =>
      answerOf(
        api.GET("/api/v1/item-defaults", { params: { query: { search, cursor, limit: 20 } } }),
      ),
    ...byCursor,
    placeholderData: keepPreviousData,
  });

  return (
    <Section
      flush
      title="Items' weights and sizes"
      description="They give the cargo of any line that does not state its own."
      actions={
        <>
          <TextInput
            type="search"
            size="xs"
            aria-label="Find an item"
            placeholder="Find an item"
            value={typed}
            onChange={setTyped}
          />
          {mayChange && (
            <ModalButton label="Add an item" size="xs">
              {(close) => <ItemDefaultModal usual={{ item: "" }} onClose={close} />}
            </ModalButton>
          )}
        </>
      }
    >
      <Loaded query={list}>
        {({ pages }) =>
          pages[0]?.items.length ? (
            <DataTable
              label="Items"
              rows={pages.flatMap(({ items }) => items)}
              keyOf={({ item }) => item}
              columns={mayChange ? [...columns, changeColumn] : columns}
            />
          ) : (
            <Text size="sm" c="dimmed" px="md" pb="md">
              {search ? "No item matches." : "No item has any yet."}
            </Text>
          )
        }
      </Loaded>
      <LoadMore list={list} />
    </Section>
  );
}

export function ItemDefaultModal({ usual, onClose }: { usual: ItemDefault; onClose(): void }) {
  const form = useForm({
    initialValues: {
      item: usual.item,
      unitWeightKg: typedFigure(usual.unitWeightKg),
      unitVolumeM3: typedFigure(usual.unitVolumeM3),
      unitsPerPackage: usual.unitsPerPackage ?? ("" as number | string),
      ...typedSize(usual.packageSize),
      ...typedHandling(usual),
      remove: false,
    },
  });
  const typed = form.values;
  const save = useAction(
    () => {
      const changed = {
        item: typed.item,
        unitWeightKg: figureOf(typed.unitWeightKg),
        unitVolumeM3: figureOf(typed.unitVolumeM3),
        unitsPerPackage: figureOf(typed.unitsPerPackage),
        packageSize: sizeOf(typed),
        ...handlingOf(typed),
      };
      const body = typed.remove ? { remove: [usual.item] } : { set: [changed] };
      return answerOf(api.POST("/api/v1/item-defaults", { body }));
    },
    { onDone: onClose },
  );
  const isStored = Object.keys(usual).length > 1;

  return (
    <FormModal
      title={usual.item ? `Defaults for ${usual.item}` : "Add an item"}
      intro="They count on every shipment, for lines of this item that do not state their own."
      submitLabel={typed.remove ? "Remove the defaults" : "Save the defaults"}
      size="lg"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!usual.item && (
        <TextInput
          label="Item"
          description="As your shipments name it. Any defaults that it has are replaced."
          required
          data-autofocus
          {...form.getInputProps("item")}
        />
      )}
      <SimpleGrid cols={2} spacing="sm">
        <FigureInput
          label="Gross weight of a unit, kg"
          data-autofocus
          {...form.getInputProps("unitWeightKg")}
        />
        <FigureInput
          label="Volume of a unit, m³"
          placeholder="Or give a package's size"
          {...form.getInputProps("unitVolumeM3")}
        />
      </SimpleGrid>
      <Group gap="sm" align="flex-end">
        <WholeNumberInput
          label="Units in a package"
          placeholder="1"
          min={1}
          flex="1 1 120px"
          {...form.getInputProps("unitsPerPackage")}
        />
        <SizeFields typed={typed} bind={form.getInputProps} />
      </Group>
      <HandlingFields typed={typed} bind={form.getInputProps} />
      {isStored && (
        <Checkbox
          label="Remove this item's defaults"
          {...form.getInputProps("remove", { type: "checkbox" })}
        />
      )}
    </FormModal>
  );
}
