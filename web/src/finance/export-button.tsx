import { Button, Menu } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useAction } from "../api/use-action.ts";
import { saveFile } from "../ui/save-file.ts";

interface ExportButtonProps {
  name: string;
  download(separator: "comma" | "semicolon"): Promise<Blob>;
}

/** The user picks commas or semicolons, since a page cannot see which their Excel expects. */
export function ExportButton({ name, download }: ExportButtonProps) {
  const save = useAction(download, {
    onDone: (csv) => saveFile(`${name}.csv`, csv),
    toastRefusal: true,
  });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={16} />} loading={save.isPending}>
          Export CSV
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item onClick={() => save.mutate("comma")}>
          Commas, with numbers like 1234.50
        </Menu.Item>
        <Menu.Item onClick={() => save.mutate("semicolon")}>
          Semicolons, with numbers like 1234,50
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
