import { Checkbox, Group, NativeSelect, Stack } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { words } from "../ui/format.ts";

export type Scope = Schemas["Scope"];

export const doorToDoor: Scope = { from: "door", to: "door", includesCustoms: true };

function portOf(mode: string | null): string {
  if (/^air/i.test(mode ?? "air")) return "airport";
  return /^(sea|ocean)/i.test(mode ?? "") ? "port" : "terminal";
}

/** "Door to airport, without customs". */
export function formatScope({ from, to, includesCustoms }: Scope, mode: string | null): string {
  const ends = { door: "door", port: portOf(mode) };
  const journey = `${ends[from]} to ${ends[to]}, ${includesCustoms ? "with" : "without"} customs`;
  return words(journey);
}

/** "pick-up and customs clearance". Empty for a whole journey. */
export function leftOutOf({ from, to, includesCustoms }: Scope): string {
  const parts = [
    from === "port" && "pick-up",
    !includesCustoms && "customs clearance",
    to === "port" && "delivery to the door",
  ];
  return new Intl.ListFormat("en").format(parts.filter((part) => part !== false));
}

interface ScopeFieldsProps {
  value: Scope;
  mode: string | null;
  size?: "sm" | "md";
  onChange(scope: Scope): void;
}

export function ScopeFields({ value, mode, size, onChange }: ScopeFieldsProps) {
  const ends = [
    { value: "door", label: "Door" },
    { value: "port", label: words(portOf(mode)) },
  ];
  return (
    <Stack gap="xs">
      <Group grow gap="xs" wrap="nowrap">
        {(["from", "to"] as const).map((end) => (
          <NativeSelect
            key={end}
            label={end === "from" ? "Starts at" : "Ends at"}
            size={size}
            data={ends}
            value={value[end]}
            onChange={({ target }) => onChange({ ...value, [end]: target.value })}
          />
        ))}
      </Group>
      <Checkbox
        label="Customs clearance is included"
        size={size}
        checked={value.includesCustoms}
        onChange={({ target }) => onChange({ ...value, includesCustoms: target.checked })}
      />
    </Stack>
  );
}
