import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import type { Shipment } from "./shipment-state.tsx";

export type NamedLine = Shipment["lines"][number] & { name: string };

/** A shipment with fewer lines than this needs no search box. */
const searchedFrom = 6;

/** The lines that match what is typed into `box`, each with the name that a person knows it by. */
export function useLineSearch({ lines }: Shipment, label: string) {
  const [typed, setTyped] = useInputState("");
  const isOffered = lines.length >= searchedFrom;
  const wanted = isOffered ? typed.trim().toLowerCase() : "";

  const found = lines
    .map((line, place): NamedLine => {
      return { ...line, name: line.item ?? `Line ${line.lineNumber ?? place + 1}` };
    })
    .filter(({ name, customer, purchaseOrder, lineNumber }) =>
      [name, customer, purchaseOrder, lineNumber].some((it) => it?.toLowerCase().includes(wanted)),
    );
  const box = isOffered && (
    <TextInput
      type="search"
      size="xs"
      aria-label={label}
      placeholder="Item, customer or order"
      leftSection={<IconSearch size={14} />}
      value={typed}
      onChange={setTyped}
    />
  );
  return { found, box, isSearching: wanted !== "" };
}
