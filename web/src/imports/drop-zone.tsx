import "@mantine/dropzone/styles.layer.css";
import { Anchor, Group, Stack, Text, ThemeIcon } from "@mantine/core";
import { Dropzone, type FileRejection } from "@mantine/dropzone";
import { IconFileUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { ProblemAlert } from "../ui/problem-alert.tsx";

const megabytesMax = 50;

/** A file name, and where it is served from. The CSV comes first. */
export type Examples = [csv: Example, ...others: Example[]];
type Example = { name: string; href: string };

interface DropZoneProps {
  examples: Examples;
  onFile(file: File): void;
  /** The text that says which files to drop here. */
  children: ReactNode;
}

/** It takes any file, because the server tells them apart by content and not by name. */
export function DropZone({ examples, onFile, children }: DropZoneProps) {
  const take = useMutation({
    mutationFn: (read: () => Promise<File>) => read(),
    onSuccess: onFile,
  });

  return (
    <Stack gap="xs">
      <Dropzone
        multiple={false}
        maxSize={megabytesMax * 1024 * 1024}
        useFsAccessApi={false}
        loading={take.isPending}
        inputProps={{ "aria-label": "File to import" }}
        onDropAny={([file], rejections) => take.mutate(() => copyOf(file, rejections))}
        onDrop={() => {}}
      >
        <Stack align="center" ta="center" gap={6} py={40}>
          <ThemeIcon variant="light" size={44} radius="xl" mb={4}>
            <IconFileUpload size={22} stroke={1.75} />
          </ThemeIcon>
          <Text fw={600}>Drop a file here, or click to choose one</Text>
          <Text c="dimmed" size="sm" maw={480}>
            {children} You see what it would change before anything does.
          </Text>
        </Stack>
      </Dropzone>
      <ProblemAlert error={take.error} />
      <Group gap={4} fz="sm" c="dimmed">
        No file to hand?
        <Anchor
          inherit
          component="button"
          underline="always"
          onClick={() => take.mutate(() => fetched(examples[0]))}
        >
          Preview the example
        </Anchor>
        or download it as
        {examples.map(({ name, href }, at) => (
          <Fragment key={name}>
            {at > 0 && "or"}
            <Anchor inherit underline="always" href={href} download={name}>
              {name.endsWith(".csv") ? "CSV" : "Excel"}
            </Anchor>
          </Fragment>
        ))}
      </Group>
    </Stack>
  );
}

/** The file is copied to memory, so that saving it again cannot change what was previewed. */
async function copyOf(file: File | undefined, rejections: FileRejection[]): Promise<File> {
  if (file && rejections.length === 0) return new File([await file.arrayBuffer()], file.name);
  if (file || rejections.length !== 1) throw new Error("Drop one file at a time.");
  throw new Error(`The file is over ${megabytesMax} MB. Split it into smaller files.`);
}

async function fetched({ name, href }: Example): Promise<File> {
  const response = await fetch(href);
  if (!response.ok) throw new Error("The example could not be fetched. Reload the page.");
  return new File([await response.blob()], name);
}
