// Turns an HTML body into the text that its reader would see, with each table row on one line.
import { Parser } from "htmlparser2";

interface Element {
  name: string;
  attributes: Record<string, string>;
  children: (Element | string)[];
}

/** Real mail nests some dozens deep. Far deeper, parsing takes time out of all proportion. */
const depthMax = 200;
/** Tags and characters together. The reply is at the top, so the rest is left unread. */
const sizeMax = 400_000;

/** The result is null for HTML that is nested too deeply to be a real message. */
export function textOfHtml(html: string): string | null {
  const root: Element = { name: "", attributes: {}, children: [] };
  const open = [root];
  let styleSheet = "";
  let size = 0;
  // Each line is handed up through every element around it, so deep text costs more.
  const weight = () => Math.ceil(open.length / 10);
  const parser = new Parser({
    onopentag(name, attributes) {
      const element = { name, attributes, children: [] };
      open.at(-1)?.children.push(element);
      size += weight();
      if (open.push(element) > depthMax || size > sizeMax) parser.pause();
    },
    ontext(text) {
      if (open.at(-1)?.name === "style") {
        styleSheet += text;
        return;
      }
      open.at(-1)?.children.push(text.slice(0, sizeMax / weight()));
      size += text.length * weight();
      if (size > sizeMax) parser.pause();
    },
    onclosetag: () => open.length <= depthMax && open.pop(),
  });
  parser.end(html);
  if (open.length > depthMax) return null;

  prune(root, hiddenSelectorsIn(styleSheet));
  return linesOf(root, false).join("\n");
}

const unseenElements = new Set(["title", "script", "template", "xml", "s", "strike", "del"]);

/** Text that is struck through counts as hidden, since it is a price that no longer holds. */
const hiding =
  /(?:^|;)(?:display:none|visibility:hidden|opacity:0(?![.\d])|color:transparent|text-decoration(?:-line)?:line-through)/;

function hides(declarations: string): boolean {
  const style = compact(declarations);
  return (
    hiding.test(style) ||
    (/(^|;)(max-)?height:0(?![.\d])/.test(style) && style.includes("overflow:hidden"))
  );
}

function compact(style = ""): string {
  return style.toLowerCase().replace(/\s/g, "");
}

/** The selectors of rules that hide. Those inside @media are left out, as they are for phones. */
function hiddenSelectorsIn(styleSheet: string): Set<string> {
  const selectors = new Set<string>();
  const heads: string[] = [];
  for (const [, text = "", brace] of styleSheet.matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === "{") {
      heads.push(text.split(/\*\/|<!--|;/).at(-1) ?? "");
      continue;
    }
    const head = heads.pop() ?? "";
    if (heads.length > 0 || !hides(text)) continue;
    for (const selector of head.split(",")) selectors.add(selector.trim());
  }
  return selectors;
}

/** Removes what cannot be seen. A tiny font is inherited, but an inner element may undo it. */
function prune(element: Element, hiddenSelectors: Set<string>, inheritsTinyFont = false): void {
  const style = compact(element.attributes.style);
  const [, size, unit] = /(?:^|;)font-size:([\d.]*)(px|pt)?/.exec(style) ?? [];
  const isTiny =
    size === undefined ? inheritsTinyFont : size !== "" && Number(size) <= (unit ? 2 : 0);

  element.children = element.children.filter((child) => {
    if (typeof child === "string") return !isTiny;
    const { name, attributes } = child;
    const classes = attributes.class?.split(/\s+/) ?? [];
    const selectors = [`#${attributes.id}`, ...classes.map((each) => `.${each}`)];
    const isHidden =
      unseenElements.has(name) ||
      "hidden" in attributes ||
      hides(attributes.style ?? "") ||
      selectors.some((each) => hiddenSelectors.has(each) || hiddenSelectors.has(name + each));
    if (!isHidden) prune(child, hiddenSelectors, isTiny);
    return !isHidden;
  });
}

const blocks =
  /^(p|div|h[1-6]|[uod]l|li|d[td]|table|t(head|body|foot|[rdh])|caption|pre|blockquote|hr|center|address|section|article|header|footer)$/;

function linesOf(block: Element, keepsSpaces: boolean): string[] {
  const lines: string[] = [];
  let line = "";
  function endLine(evenIfEmpty = false) {
    // A paragraph that holds only a no-break space is how Outlook writes an empty line.
    if (evenIfEmpty || /[^ ]/.test(line))
      lines.push(keepsSpaces ? line : line.replace(/ +/g, " ").trim());
    line = "";
  }

  function add(node: Element | string, parent: Element): void {
    if (typeof node === "string") {
      const text = parent.name === "sup" ? raised(node) : node;
      const [first, ...others] = keepsSpaces
        ? text.split(/\r?\n/)
        : [text.replace(/[\t\r\n]/g, " ")];
      line += first;
      for (const other of others) {
        endLine(true);
        line = other;
      }
    } else if (node.name === "br") {
      endLine(true);
    } else if (blocks.test(node.name)) {
      endLine();
      for (const each of blockLines(node, keepsSpaces)) lines.push(each);
    } else {
      for (const child of node.children) add(child, node);
    }
  }
  for (const child of block.children) add(child, block);
  endLine();
  return lines;
}

function blockLines(block: Element, inheritsSpaces: boolean): string[] {
  const { name, attributes } = block;
  const keepsSpaces =
    inheritsSpaces || name === "pre" || /white-space:pre/.test(compact(attributes.style));
  if (name === "tr") return rowLines(block, keepsSpaces);
  const lines = linesOf(block, keepsSpaces);
  return name === "blockquote" ? lines.map(quoted) : lines;
}

/** Past four levels a further mark says nothing, and only multiplies the text. */
function quoted(line: string): string {
  return line.startsWith("> > > > ") ? line : `> ${line}`;
}

/** A row with one filled cell, or with a table inside, only lays out the page, so keeps its lines. */
function rowLines(row: Element, keepsSpaces: boolean): string[] {
  const cells = row.children.filter((child) => typeof child !== "string");
  const contents = cells.map((cell) => blockLines(cell, keepsSpaces));
  const filled = contents.filter((lines) => lines.some(Boolean));
  const isLayout = (lines: string[]) => lines.some((line) => /\t|^> /.test(line));
  if (filled.length < 2 || filled.some(isLayout)) return filled.flat();

  const padding = (at: number) =>
    "\t".repeat(Math.min(Math.max(Number(cells[at]?.attributes.colspan) || 1, 1), 20) - 1);
  return [contents.map((lines, at) => lines.filter(Boolean).join(" ") + padding(at)).join("\t")];
}

/** A footnote's mark must not become one more digit of the price before it. */
function raised(text: string): string {
  return text.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".charAt(Number(digit)));
}
