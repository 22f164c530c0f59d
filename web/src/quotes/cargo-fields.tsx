import { Fieldset, Grid, NativeSelect, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { ChangeEvent } from "react";
import { MoneyInput } from "../ui/money-input.tsx";
import { begun, type CargoValues } from "./cargo-form.ts";

// A part may be left out, but not half given: its fields become required once one is filled.

interface Props {
  form: UseFormReturnType<CargoValues>;
}

interface FieldProps extends Props {
  path: string;
  label: string;
  span?: number;
  required?: boolean;
  placeholder?: string;
  /** A code, which is in capitals however it is typed. */
  isCode?: boolean;
}

function Words({ form, path, span = 6, isCode, ...input }: FieldProps) {
  const onChange = ({ target }: ChangeEvent<HTMLInputElement>) =>
    form.setFieldValue(path, isCode ? target.value.toUpperCase().trim() : target.value);
  return (
    <Grid.Col span={span}>
      {/* The browser would offer the operator's own address. */}
      <TextInput autoComplete="off" {...input} {...form.getInputProps(path)} onChange={onChange} />
    </Grid.Col>
  );
}

// A comma is refused: "9,500" is nine and a half to some.
const figurePattern = String.raw`\s*\d+(\.\d+)?\s*`;

function Figure({ form, path, span = 3, ...input }: FieldProps) {
  return (
    <Grid.Col span={{ base: 6, xs: span }}>
      <TextInput
        inputMode="decimal"
        autoComplete="off"
        pattern={figurePattern}
        title="A number such as 9500 or 12.5, with no comma"
        {...input}
        {...form.getInputProps(path)}
      />
    </Grid.Col>
  );
}

function Unit({ form, path, label, units }: FieldProps & { units: string[] }) {
  return (
    <Grid.Col span={{ base: 6, xs: 3 }}>
      <NativeSelect label={label} data={units} {...form.getInputProps(path)} />
    </Grid.Col>
  );
}

export function PartyFields({ form, part }: Props & { part: "from" | "to" }) {
  const required = begun(form.values)[part];
  const at = (field: string) => ({ form, path: `${part}.${field}` });
  return (
    <Fieldset legend={part === "from" ? "Sender" : "Recipient"}>
      <Grid gap="xs">
        <Words label="Contact" required={required} {...at("name")} />
        <Words label="Company" {...at("company")} />
        <Words label="Street" span={8} required={required} {...at("street")} />
        <Words label="Unit" span={4} {...at("unit")} />
        <Words label="City" required={required} {...at("city")} />
        <Words label="State or region" {...at("region")} />
        <Words label="Postal code" {...at("postalCode")} />
        <Words
          label="Country code"
          placeholder="Such as US"
          isCode
          required={required}
          {...at("country")}
        />
        <Words label="Phone" {...at("phone")} />
        <Words label="E-mail" {...at("email")} />
      </Grid>
    </Fieldset>
  );
}

export function GoodsFields({ form }: Props) {
  const { size } = begun(form.values);
  return (
    <Fieldset legend="Goods, packed">
      <Grid gap="xs">
        <Words form={form} path="contents" label="Contents" span={12} />
        <Figure form={form} path="units" label="Units" span={6} required />
        <Figure form={form} path="weight.value" label="Total weight" />
        <Unit form={form} path="weight.unit" label="Weight in" units={["kg", "lb"]} />
        <Figure form={form} path="size.length" label="Length" required={size} />
        <Figure form={form} path="size.width" label="Width" required={size} />
        <Figure form={form} path="size.height" label="Height" required={size} />
        <Unit form={form} path="size.unit" label="Size in" units={["cm", "in"]} />
      </Grid>
    </Fieldset>
  );
}

export function CustomsFields({ form }: Props) {
  const required = begun(form.values).customs;
  return (
    <Fieldset legend="Customs, declared in the sender's name">
      <Grid gap="xs">
        <Words form={form} path="customs.hsCode" label="HS code" required={required} />
        <Words
          form={form}
          path="customs.originCountry"
          label="Made in"
          placeholder="Such as DE"
          isCode
          required={required}
        />
        <Grid.Col span={{ base: 12, xs: 6 }}>
          <MoneyInput
            label="Total value"
            required={required}
            {...form.getInputProps("customs.value")}
          />
        </Grid.Col>
        <Words form={form} path="customs.exportDeclaration" label="Export declaration" />
      </Grid>
    </Fieldset>
  );
}

export function OceanFields({ form }: Props) {
  const required = begun(form.values).ocean;
  const code = { form, isCode: true, required };
  return (
    <Fieldset legend="By sea">
      <Grid gap="xs">
        <Words
          path="ocean.loadingPort"
          label="Port of loading"
          placeholder="Such as CNSHA"
          {...code}
        />
        <Words
          path="ocean.dischargePort"
          label="Port of discharge"
          placeholder="Such as NLRTM"
          {...code}
        />
        <Words
          path="ocean.containerType"
          label="Container type"
          placeholder="Such as 22G1"
          {...code}
        />
        <Figure
          form={form}
          path="ocean.containers"
          label="Containers"
          span={6}
          required={required}
        />
        <Words
          form={form}
          path="ocean.serviceContract"
          label="Service contract, if no quotation"
          span={12}
        />
      </Grid>
    </Fieldset>
  );
}
