import {
  Avatar,
  Menu,
  NavLink,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { IconLogout, IconMoon, IconSelector, IconSun, IconUser } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { answerOf, api } from "../api/client.ts";
import { useMe } from "../api/queries.ts";
import { useAction } from "../api/use-action.ts";
import { words } from "../ui/format.ts";

export function UserMenu() {
  const me = useMe();
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme() === "dark";
  // Signing out loads the page afresh, so that nothing of this person's stays in memory.
  const signOut = useAction(() => answerOf(api.POST("/api/v1/sign-out")), {
    onDone: () => location.assign("/sign-in"),
    toastRefusal: true,
  });

  return (
    <Menu position="top-start" width="target">
      <Menu.Target>
        <NavLink
          component="button"
          label={me.name}
          description={words(me.role)}
          leftSection={<Avatar name={me.name} size={30} color="brand" aria-hidden />}
          rightSection={<IconSelector size={16} />}
          noWrap
          bdrs="md"
        />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component={Link} to="/account" leftSection={<IconUser size={16} />}>
          Your account
        </Menu.Item>
        <Menu.Item
          leftSection={isDark ? <IconSun size={16} /> : <IconMoon size={16} />}
          onClick={toggleColorScheme}
        >
          {isDark ? "Light theme" : "Dark theme"}
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => signOut.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
