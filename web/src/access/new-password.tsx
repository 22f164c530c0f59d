import { PasswordInput } from "@mantine/core";
import { type GetInputPropsReturnType, matchesField } from "@mantine/form";

export const noPassword = { password: "", repeated: "" };

/** A new password is typed twice, since a mistyped one would lock its owner out. */
export const repeatedExactly = { repeated: matchesField("password", "The two are not the same.") };

interface NewPasswordProps {
  form: { getInputProps(field: keyof typeof noPassword): GetInputPropsReturnType };
}

export function NewPassword({ form }: NewPasswordProps) {
  const shared = { autoComplete: "new-password", required: true, withAsterisk: false };
  return (
    <>
      <PasswordInput
        label="New password"
        description="At least 12 characters."
        {...shared}
        {...form.getInputProps("password")}
      />
      <PasswordInput label="Repeat it" {...shared} {...form.getInputProps("repeated")} />
    </>
  );
}
