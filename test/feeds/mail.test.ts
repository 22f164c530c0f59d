import { burn } from "@kenjiuno/msgreader/lib/Burner.js";
import { writeXlsx } from "hucre";
import MailComposer from "nodemailer/lib/mail-composer";
import { describe, expect, test } from "vitest";
import { isStorable } from "../../src/domain/text.ts";
import { mailBytesMax, pastedMail, readMail } from "../../src/feeds/mail/read.ts";
import { pdfOf, textPdf } from "../support/pdf.ts";

const eml = (fields = {}) =>
  new MailComposer({
    from: "Rates@Nordluft.example",
    subject: "Re: Quote",
    text: "Hello",
    ...fields,
  })
    .compile()
    .build();
const read = async (fields) => readMail(await eml(fields));
const attached = async (filename: string, content) =>
  (await read({ attachments: [{ filename, content }] })).attachments[0];
const raw = (text: string) => Buffer.from(text.replaceAll("\n", "\r\n"));

test("a reply gives its sender, its thread from the nearest id, and its text", async () => {
  const mail = await read({
    subject: "AW: Anfrage für 出荷",
    messageId: "<r1@nordluft.example>",
    inReplyTo: "<c@desk.example>",
    references: "<a@desk.example> <b@desk.example> <c@desk.example>",
    date: "Tue, 5 Jan 2027 09:00:00 +0100",
    text: "Preis: 1.200,00\u00A0€\r\n\r\n> Bitte",
  });
  expect(mail).toEqual({
    messageId: "<r1@nordluft.example>",
    threadIds: ["<c@desk.example>", "<b@desk.example>", "<a@desk.example>"],
    from: "rates@nordluft.example",
    subject: "AW: Anfrage für 出荷",
    sentAt: "2027-01-05T08:00:00.000Z",
    text: "Preis: 1.200,00 €\n\n> Bitte",
    attachments: [],
    isAutomatic: false,
    isGenerated: false,
    bounce: null,
  });
});

test.each([
  ["a byte-order mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["bare line feeds", (text) => Buffer.from(text.replaceAll("\r", ""))],
  ["bare carriage returns", (text) => Buffer.from(text.replaceAll("\n", ""))],
  ["empty lines first", (text) => Buffer.from(`\r\n\r\n${text}`)],
  ["an mbox line", (text) => Buffer.from(`From - Tue Jan 05 09:00:00 2027\r\n${text}`)],
])("a message saved with %s reads the same", async (_, saved) => {
  const clean = await eml();
  expect(await readMail(saved(clean.toString()))).toEqual(await readMail(clean));
});

test.each([
  [
    "<table><tr><td><p>Freight</p></td><td><p>USD&nbsp;4.20</p><p>per kg</p></td></tr><tr><td colspan=2>Fuel<td>0.80</table>",
    "Freight\tUSD 4.20 per kg\nFuel\t\t0.80",
  ],
  [
    "<table><tr><td><img></td><td><p>Hello</p><table><tr><td>AWB</td><td>35</td></tr></table></td></tr></table>",
    "Hello\nAWB\t35",
  ],
  [
    "<div>Yes<br><br>Thanks</div><blockquote>Old<blockquote>Older</blockquote></blockquote>",
    "Yes\n\nThanks\n> Old\n> > Older",
  ],
  ['USD <span style="DISPLAY: none !important">1</span>900<p hidden>x</p><!-- y -->', "USD 900"],
  [
    "<style>.a, p.b {display:none} @media (max-width:9px) { .c {display:none} }</style><p class=a>1<p class=b>2<p class=c>3",
    "3",
  ],
  ['<div style="font-size:0">USD 1<p style="font-size:12px">USD 900</p></div>', "USD 900"],
  [
    '<div style="max-height:0;overflow:hidden">USD 1</div><p style="opacity:0.9">USD 900',
    "USD 900",
  ],
  ["USD <s>1,400</s> 1,200<sup>1</sup> for 2 m<sup>3</sup>", "USD 1,200¹ for 2 m³"],
  ["<title>T</title><pre>A  1\nB  2</pre>", "A  1\nB  2"],
])("%s is read as it is seen", async (html, text) => {
  expect((await read({ html, text: undefined })).text).toBe(text);
});

test("HTML that is nested beyond reason gives way to the plain text", async () => {
  expect((await read({ html: "<div>".repeat(200_000) })).text).toBe("Hello");
});

describe("an attachment", () => {
  test("that is a PDF has each line whole, though it was drawn column by column", async () => {
    const pdf = pdfOf([
      { text: "Freight", x: 50, y: 100 },
      { text: "Fuel (FSC)", x: 50, y: 116 },
      { text: "€ 420,00", x: 300, y: 101 },
      { text: "€ 72,00", x: 300, y: 116 },
    ]);
    expect(await attached("offer", pdf)).toEqual({
      fileName: "offer",
      text: "Freight\t€ 420,00\nFuel (FSC)\t€ 72,00",
      problem: null,
    });
  });

  const key = `<${"ab".repeat(32)}>`;
  const locked = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  test.each([
    ["is a scan", pdfOf([])],
    ["needs a password", pdfOf([], { trailer: locked })],
    ["over 50 pages", pdfOf([], { pages: 51 })],
    ["is damaged", Buffer.from("%PDF-1.4\nnothing")],
    ["is an image", Buffer.from("\x89PNG\r\n", "latin1")],
    ["damaged or cut short", Buffer.from("PK\x03\x04xl/workbook.xml")],
    ["not text in UTF-8", Buffer.from("Gebühr", "latin1")],
    ["too much text", Buffer.from("word ".repeat(50_000))],
  ])("says so if it %s", async (cause, content) => {
    expect(await attached("a.bin", content)).toMatchObject({
      text: null,
      problem: expect.stringContaining(cause),
    });
  });

  test("that is a workbook gives the cells that are shown, as they are shown", async () => {
    const workbook = await writeXlsx({
      sheets: [
        {
          name: "Offer",
          rows: [
            ["Freight", 1200.5],
            ["Margin", 300],
            ["Fuel", 0.12],
          ],
          cells: new Map([
            ["0,1", { value: 1200.5, style: { numFmt: '#,##0.00 "USD"' } }],
            ["2,1", { value: 0.12, style: { numFmt: "0%" } }],
          ]),
          rowDefs: new Map([[1, { hidden: true }]]),
        },
        { name: "Buying", rows: [["Freight", 900]], hidden: true },
      ],
    });
    expect((await attached("a.xlsx", Buffer.from(workbook))).text).toBe(
      "Freight\t1,200.50 USD\nFuel\t12%",
    );
  });

  test("that is a CSV gives its cells", async () => {
    const csv = "Charge;Amount\nFreight;1.200,50\n";
    expect((await attached("a.csv", csv)).text).toBe("Charge\tAmount\nFreight\t1.200,50");
  });

  test("that is a message gives its text, its files and its thread", async () => {
    const attachments = [{ filename: "rates.txt", content: "USD 900" }];
    const inner = await eml({ text: "See our rates", inReplyTo: "<a@desk.example>", attachments });
    const mail = await read({ attachments: [{ filename: "Quote.eml", content: inner }] });
    expect(mail.threadIds).toEqual(["<a@desk.example>"]);
    expect(mail.attachments.map(({ text }) => text)).toEqual(["See our rates", "USD 900"]);
  });

  test("is not a logo, nor the twenty-first file", async () => {
    const logo = { filename: "logo.png", content: "x", cid: "logo@x" };
    const files = Array.from({ length: 30 }, () => ({ filename: "a.txt", content: "a" }));
    const { attachments } = await read({
      html: '<img src="cid:logo@x">',
      attachments: [logo, ...files],
    });
    expect(attachments.map(({ fileName }) => fileName)).toEqual([
      ...Array(20).fill("a.txt"),
      "Further attachments",
    ]);
  });
});

test.each([
  [{ "Auto-Submitted": "auto-replied" }, true],
  [{ "X-Autoreply": "yes" }, true],
  [{ Precedence: "auto_reply" }, true],
  [{ "Auto-Submitted": "no" }, false],
  [{ Precedence: "list", "X-Auto-Response-Suppress": "All" }, false],
])("with %j, isAutomatic is %s", async (headers, isAutomatic) => {
  expect(await read({ headers })).toMatchObject({ isAutomatic, bounce: null });
});

test.each<Record<string, string>>([{ "Auto-Submitted": "auto-generated" }, { Precedence: "bulk" }])(
  "with %j, a message is generated, and no automatic reply",
  async (headers) => {
    expect(await read({ headers })).toMatchObject({ isAutomatic: false, isGenerated: true });
  },
);

describe("a report", () => {
  const report = (headers: string, ...parts: [type: string, body: string][]) =>
    readMail(
      raw(
        `${headers}\nContent-Type: multipart/report; boundary=b\n\n--b\n\nAbout your message.\n` +
          `${parts.map(([type, body]) => `--b\nContent-Type: ${type}\n\n${body}\n`).join("")}--b--\n`,
      ),
    );
  const status = (action: string, first = ""): [string, string] => [
    "message/delivery-status",
    `Reporting-MTA: dns; mx.example${first}\n\nFinal-Recipient: rfc822;Gone@nordluft.example\nAction: ${action}\nStatus: 5.1.1`,
  ];
  const bounce = { messageId: "<order@desk.example>", recipient: "gone@nordluft.example" };
  const ours = "Subject: Order\nMessage-ID:\n <order@desk.example>\n";

  test.each([
    [
      "Postfix",
      "From: MAILER-DAEMON@mx.example",
      [status("failed"), ["text/rfc822-headers", ours]],
    ],
    [
      "Exchange",
      "From: postmaster@mx.example",
      [status("failed"), ["message/rfc822", `${ours}\nUSD 900`]],
    ],
    [
      "Gmail",
      "From: mailer-daemon@mx.example",
      [status("failed", "\nX-Original-Message-ID: <order@desk.example>")],
    ],
  ])("of failure in the form of %s is a bounce", async (_, from, parts) => {
    expect(await report(from, ...parts)).toMatchObject({
      bounce: { ...bounce, isStandard: true },
      attachments: [],
    });
  });

  test.each([
    ["delay", status("delayed")],
    ["delivery", status("relayed")],
    ["reading", ["message/disposition-notification", "Disposition: manual-action; displayed"]],
  ])("of %s is only automatic", async (_, part) => {
    const headers = "From: postmaster@mx.example\nSubject: Undelivered so far";
    const subject = part[0].includes("status")
      ? headers
      : "From: a@mx.example\nSubject: Read: Order";
    expect(await report(subject, part, ["text/rfc822-headers", ours])).toMatchObject({
      isAutomatic: true,
      bounce: null,
    });
  });

  test("in plain words is a bounce only if a mail server wrote it", async () => {
    const words = {
      subject: "failure notice",
      text: `<gone@nordluft.example>:\nNo such user\n\n${ours}`,
    };
    const fromServer = await read({ ...words, from: "MAILER-DAEMON@mx.example" });
    expect(fromServer.bounce).toEqual({ ...bounce, isStandard: false });
    expect((await read(words)).bounce).toBeNull();
  });
});

describe("an Outlook message", () => {
  const stream = (tag: string, value: string | Buffer) => {
    const bytes = typeof value === "string" ? Buffer.from(value, "utf16le") : value;
    return {
      name: `__substg1.0_${tag}`,
      type: 2,
      length: bytes.length,
      binaryProvider: () => new Uint8Array(bytes),
    };
  };
  const msg = burn([
    { name: "Root Entry", type: 5, length: 0, children: [1, 2, 3, 4] },
    stream("0037001F", "AW: Anfrage"),
    stream("1000001F", "Grüße, anbei"),
    stream("007D001F", "From: <rates@nordluft.example>\r\nIn-Reply-To: <a@desk.example>\r\n"),
    { name: "__attach_version1.0_#00000000", type: 1, length: 0, children: [5, 6] },
    stream("3707001F", "Angebot.txt"),
    stream("37010102", Buffer.from("EUR 900")),
  ]);

  test("reads like any other", async () => {
    expect(await readMail(msg, "a.msg")).toMatchObject({
      from: "rates@nordluft.example",
      threadIds: ["<a@desk.example>"],
      subject: "AW: Anfrage",
      text: "Grüße, anbei",
      attachments: [{ fileName: "Angebot.txt", text: "EUR 900" }],
    });
  });
});

test("a dropped PDF is a message with that attachment, and a text file one with that text", async () => {
  expect(await readMail(textPdf(["All in\tUSD 900"]), "a.pdf")).toMatchObject({
    text: "",
    attachments: [{ fileName: "a.pdf", text: "All in\tUSD 900" }],
  });
  const text = "From: Shanghai\nTo: Hamburg\nDate: 5 Jan\n\nUSD 900";
  expect(await readMail(Buffer.from(text), "a.txt")).toEqual(pastedMail(text));
});

test("what cannot be taken is refused, with its cause", async () => {
  await expect(readMail(Buffer.alloc(mailBytesMax + 1))).rejects.toThrow("over 15 MB");
  await expect(readMail(Buffer.alloc(0))).rejects.toThrow("holds no text");
  await expect(readMail(Buffer.from("\xFF\xD8\xFF", "latin1"))).rejects.toThrow("is an image");
  expect(() => pastedMail(" \n")).toThrow("There is no text");
  expect(() => pastedMail("a".repeat(200_001))).toThrow("over 200,000 characters");
});

test("every string can be stored, and a long body ends at a whole line", async () => {
  const mail = await readMail(
    raw(
      `From: a@b.example\nSubject: =?utf-8?Q?a=00b?=${"😀".repeat(900)}\nDate: never\n\na\0${"USD 1200\n".repeat(30_000)}`,
    ),
  );
  expect([mail.subject, mail.text, pastedMail("a\0\uD800").text].every(isStorable)).toBe(true);
  expect([mail.sentAt, mail.subject.length <= 998, mail.text.length <= 200_000]).toEqual([
    null,
    true,
    true,
  ]);
  expect(mail.text).toMatch(/USD 1200\n\[The rest of this message is too long to show.\]$/);
});
