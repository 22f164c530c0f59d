import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import type { FilterProps } from "./filters.ts";

interface SearchBoxProps extends FilterProps<{ search?: string }> {
  label: string;
}

export function SearchBox({ label, filters: { search = "" }, onChange }: SearchBoxProps) {
  const [typed, setTyped] = useState(search);
  const report = useDebouncedCallback(
    (text: string) => onChange({ search: text.trim() || undefined }),
    250,
  );
  // The address also changes by a link, or by going back.
  useEffect(() => setTyped((text) => (text.trim() === search ? text : search)), [search]);

  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} />}
      maxLength={200}
      flex="0 1 320px"
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        report(target.value);
      }}
    />
  );
}
