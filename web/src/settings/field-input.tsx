import {
  Button,
  Checkbox,
  Group,
  NativeSelect,
  NumberInput,
  Select,
  Stack,
  Switch,
  Textarea,
  TextInput,
} from "@mantine/core";
import { useState } from "react";
import { Copyable } from "../ui/copyable.tsx";
import { zonesWith } from "../ui/zones.ts";
import type { Answer, Field } from "./answers.ts";

interface FieldInputProps {
  field: Field;
  value: Answer;
  onChange(value: Answer): void;
  /** The server refused this answer. */
  isAtFault: boolean;
  /** Whether a secret is saved for it, and whether that will be kept if this is left blank. */
  saved?: "kept" | "needed_again";
}

const savedWording = {
  kept: "Saved. Leave blank to keep it.",
  needed_again: "Type it again, since the address has changed.",
};

/** Draws any field of any settings form. */
export function FieldInput({ field, value, onChange, isAtFault, saved }: FieldInputProps) {
  const { type, label, isFixed, options = [] } = field;
  const description = isFixed ? "Set by whoever runs the server." : field.help;
  const named = { label, description, disabled: isFixed };
  const input = {
    ...named,
    error: isAtFault,
    required: !field.isOptional && saved !== "kept",
    placeholder: saved ? savedWording[saved] : field.placeholder,
  };
  const typed = {
    ...input,
    value: `${value}`,
    onChange: ({ currentTarget }: { currentTarget: { value: string } }) =>
      onChange(currentTarget.value),
    spellCheck: false,
    autoCapitalize: "none",
    autoComplete: "off",
  };

  switch (type) {
    case "switch":
      return (
        <Switch
          {...named}
          my={4}
          checked={value === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      );
    case "number":
      return (
        <NumberInput
          {...input}
          value={value as number | string}
          onChange={(next) => onChange(next === "" ? "" : Number(next))}
          allowNegative={false}
          hideControls
        />
      );
    case "choice":
      return (
        <NativeSelect
          {...typed}
          data={value === "" ? [{ value: "", label: "Choose one" }, ...options] : options}
        />
      );
    case "choices":
      return (
        <Checkbox.Group {...named} value={value as string[]} onChange={onChange}>
          <Stack gap={6} mt={6}>
            {options.map((option) => (
              <Checkbox key={option.value} {...option} />
            ))}
          </Stack>
        </Checkbox.Group>
      );
    case "time_zone":
      return (
        <Select
          {...input}
          data={zonesWith(`${value}`)}
          value={`${value}`}
          onChange={(zone) => zone && onChange(zone)}
          searchable
          nothingFoundMessage="Try a large city nearby"
        />
      );
    case "secret_file":
      return <Textarea {...typed} rows={4} />;
    case "password":
    case "secret":
      return (
        <Stack gap={4}>
          <TextInput {...typed} type="password" autoComplete="new-password" />
          {field.madeWithPrefix !== undefined && (
            <MakeUp prefix={field.madeWithPrefix} value={value} onChange={onChange} />
          )}
        </Stack>
      );
    default:
      return <TextInput {...typed} />;
  }
}

/** The secret is made in the browser, so that the server never has to show one. */
function MakeUp({
  prefix,
  value,
  onChange,
}: { prefix: string } & Pick<FieldInputProps, "value" | "onChange">) {
  const [made, setMade] = useState<string | null>(null);
  function makeUp() {
    // Hex digits are valid Base64 too, and need no escaping in an address.
    const bytes = [...crypto.getRandomValues(new Uint8Array(24))];
    const secret = prefix + bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    setMade(secret);
    onChange(secret);
  }
  return (
    <Group gap="xs">
      <Button size="compact-xs" variant="default" onClick={makeUp}>
        Make one up
      </Button>
      {made === value && <Copyable>{made}</Copyable>}
    </Group>
  );
}
