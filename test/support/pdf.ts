/** A piece of text, and how far from the page's left and top edges it starts, in points. */
type Placed = { text: string; x: number; y: number };

/** A PDF of one A4 page, with a line for each string. A tab starts a new column. */
export function textPdf(lines: string[]): Buffer {
  const pieces = lines.flatMap((line, row) =>
    line.split("\t").map((text, column) => ({ text, x: 50 + 170 * column, y: 60 + 16 * row })),
  );
  return pdfOf(pieces);
}

/** The text may hold what Windows-1252 does. `trailer` is added to the file's trailer. */
export function pdfOf(pieces: Placed[], { pages = 1, trailer = "" } = {}): Buffer {
  const escaped = (text: string) => text.replace(/[\\()]/g, "\\$&").replaceAll("€", "\x80");
  const content = pieces
    .map(({ text, x, y }) => `BT /F1 10 Tf ${x} ${842 - y} Td (${escaped(text)}) Tj ET`)
    .join("\n");
  const page =
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 3 0 R " +
    "/Resources << /Font << /F1 4 0 R >> >> >>";
  const kids = Array.from({ length: pages }, (_, at) => `${at + 5} 0 R`);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids.join(" ")}] /Count ${pages} >>`,
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...kids.map(() => page),
  ];

  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}
