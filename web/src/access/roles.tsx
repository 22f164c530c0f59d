import { Radio, Stack } from "@mantine/core";
import type { Schemas } from "../api/client.ts";
import { words } from "../ui/format.ts";

export type Role = Schemas["Role"];

export const roleSummaries: Record<Role, string> = {
  viewer: "Reads everything, and changes nothing.",
  operator: "Imports, enters quotes, and approves up to the operator limit.",
  manager: "Also approves up to the cap, and settles what a carrier leaves in doubt.",
  admin: "Also changes the policy and the users.",
  integration: "A program that sends shipments, news and quotes. It never approves.",
};

const personRoles: Role[] = ["viewer", "operator", "manager", "admin"];

export function RoleChoice({ value, onChange }: { value: Role; onChange(role: Role): void }) {
  return (
    <Radio.Group label="Role" value={value} onChange={(role) => onChange(role as Role)}>
      <Stack gap="xs" mt={6}>
        {personRoles.map((role) => (
          <Radio key={role} value={role} label={words(role)} description={roleSummaries[role]} />
        ))}
      </Stack>
    </Radio.Group>
  );
}
