import { Box, Group, Pagination, Table, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatCount } from "./format.ts";

export interface Column<Row> {
  title: string;
  /** This is shown in place of the title. */
  head?: ReactNode;
  align?: "right";
  width?: number;
  cell(row: Row): ReactNode;
  /** A small line under the cell. */
  note?(row: Row): ReactNode;
}

interface DataTableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<NoInfer<Row>>[];
  keyOf(row: Row, index: number): string | number;
  /** The table scrolls sideways below this width. */
  minWidth?: number;
  pageSize?: number;
}

export function DataTable<Row>(props: DataTableProps<Row>) {
  const { label, rows, columns, keyOf, minWidth = 560, pageSize = rows.length || 1 } = props;
  const [wanted, setPage] = useState(1);
  const pages = Math.ceil(rows.length / pageSize);
  const page = Math.max(1, Math.min(wanted, pages));
  const start = (page - 1) * pageSize;
  const shown = rows.slice(start, start + pageSize);

  return (
    <>
      <Box
        role="group"
        aria-label={label}
        tabIndex={0}
        pos="relative"
        style={{ overflowX: "auto" }}
      >
        <Table aria-label={label} miw={minWidth} horizontalSpacing="md" verticalSpacing={8}>
          <Table.Thead>
            <Table.Tr>
              {columns.map(({ title, head, align, width }) => (
                <Table.Th key={title} ta={align} w={width}>
                  {head ?? title}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {shown.map((row, index) => (
              <Table.Tr key={keyOf(row, start + index)}>
                {columns.map(({ title, align, cell, note }) => (
                  <Table.Td key={title} ta={align} maw={520}>
                    {cell(row)}
                    <Text size="xs" c="dimmed">
                      {note?.(row)}
                    </Text>
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Box>
      {pages > 1 && (
        <Group justify="space-between" px="md" py="sm">
          <Text size="sm" c="dimmed">
            {formatCount(start + 1)} to {formatCount(start + shown.length)} of{" "}
            {formatCount(rows.length)}
          </Text>
          <Pagination
            size="sm"
            total={pages}
            value={page}
            onChange={setPage}
            getControlProps={(control) => ({ "aria-label": `${label}: ${control} page` })}
          />
        </Group>
      )}
    </>
  );
}
