/** A cell must not be able to move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

export function aligned(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  }
  const padded = (row: string[]) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0));
  return cells.map((row) => `  ${padded(row).join("  ").trimEnd()}`);
}

export function printLines(lines: string[]): void {
  if (lines.length > 0) console.log(lines.join("\n"));
}
