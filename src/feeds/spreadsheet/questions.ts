export const askableOptions = [
  "dateOrder",
  "decimalMark",
  "currency",
  "sheet",
  "encoding",
  "columnUses",
  "types",
  "equalLines",
] as const;

/** Something the file leaves open. It is answered by setting `option` to one choice's value. */
export interface Question {
  option: (typeof askableOptions)[number];
  message: string;
  column: string | null;
  row: number | null;
  example: string | null;
  choices: { value: string; label: string }[];
}

const wholeFile = { column: null, row: null, example: null };

export function encodingQuestion(message: string): Question {
  return {
    ...wholeFile,
    option: "encoding",
    message,
    choices: [
      { value: "windows-1252", label: "Western (Windows)" },
      { value: "windows-1250", label: "Central European (Windows)" },
      { value: "windows-1251", label: "Cyrillic (Windows)" },
      { value: "macintosh", label: "Western (Mac)" },
      { value: "shift_jis", label: "Japanese" },
      { value: "gbk", label: "Simplified Chinese" },
      { value: "big5", label: "Traditional Chinese" },
      { value: "euc-kr", label: "Korean" },
      { value: "utf-8", label: "Unicode (UTF-8)" },
    ],
  };
}

export function sheetQuestion(problem: string, names: string[]): Question {
  const listed = names.map((name) => JSON.stringify(name)).join(", ");
  return {
    ...wholeFile,
    option: "sheet",
    message: `${problem} Choose the sheet to read: ${listed}.`,
    choices: names.map((name) => ({ value: name, label: name })),
  };
}
