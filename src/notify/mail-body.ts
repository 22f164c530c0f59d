import type { Message } from "../domain/notify/message.ts";
import { escapeMarkup } from "./escape.ts";

const footer = "Sent by Exception Commander. Nothing can be approved from a message or by a reply.";

export function textOf({ summary, facts, link }: Message): string {
  const lines = facts.map(({ label, value }) => `${label}: ${value}`).join("\n");
  return [summary, lines, `${link.label}: ${link.url}`, footer].join("\n\n");
}

// Mail programs drop style sheets, so each element carries its own.
const styles = {
  page: "max-width:560px;margin:0 auto;padding:24px 16px;font:15px/1.5 system-ui,Arial,sans-serif",
  title: "margin:0 0 8px;font-size:19px;line-height:1.3",
  label: "padding:3px 20px 3px 0;text-align:left;vertical-align:top;font-weight:400;color:#667085",
  value: "overflow-wrap:anywhere",
  button:
    "display:inline-block;margin:8px 0;padding:10px 18px;border-radius:6px;" +
    "background:#2f4fd0;color:#ffffff;font-weight:600;text-decoration:none",
  footer: "font-size:12px;color:#667085",
};

export function htmlOf({ title, summary, facts, link }: Message): string {
  const rows = facts.map(
    ({ label, value }) =>
      `<tr><th scope="row" style="${styles.label}">${label}</th>` +
      `<td style="${styles.value}">${escapeMarkup(value)}</td></tr>`,
  );
  return `<!doctype html>
<html lang="en">
<head><meta name="viewport" content="width=device-width"><title>${escapeMarkup(title)}</title></head>
<body><div style="${styles.page}">
<h1 style="${styles.title}">${escapeMarkup(title)}</h1>
<p>${escapeMarkup(summary)}</p>
<table>${rows.join("\n")}</table>
<p><a href="${link.url}" style="${styles.button}">${link.label}</a></p>
<p style="${styles.footer}">${footer}</p>
</div></body>
</html>`;
}
