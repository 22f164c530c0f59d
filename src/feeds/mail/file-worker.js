// Runs in a thread of its own, which can be ended. It is JavaScript so that Node runs it as it is.
import { parentPort, workerData } from "node:worker_threads";

/** @typedef {{ text: string, x: number, y: number, width: number, size: number }} Piece */

const jobs = {
  /**
   * Gives each page's pieces of text, placed as the page is shown.
   * @param {Uint8Array} bytes
   * @param {{ pdfPagesMax: number }} limits
   * @returns {Promise<Piece[][] | "password" | "too_long">}
   */
  async pdf(bytes, { pdfPagesMax }) {
    const { getDocumentProxy, getResolvedPDFJS } = await import("unpdf");
    const { Util } = await getResolvedPDFJS();
    const document = await getDocumentProxy(bytes, { verbosity: 0 }).catch((error) => {
      if (error.name !== "PasswordException") throw error;
    });
    if (!document) return "password";
    if (document.numPages > pdfPagesMax) return "too_long";

    const pages = [];
    for (let number = 1; number <= document.numPages; number += 1) {
      const page = await document.getPage(number);
      const { transform } = page.getViewport({ scale: 1 });
      const { items } = await page.getTextContent();
      pages.push(
        items.flatMap((item) => {
          if (!("str" in item)) return [];
          const [, , c, d, x, y] = Util.transform(transform, item.transform);
          return { text: item.str, x, y, width: item.width, size: Math.hypot(c, d) };
        }),
      );
    }
    return pages;
  },

  /** @param {Uint8Array} bytes */
  async outlook(bytes) {
    const { default: library } = await import("@kenjiuno/msgreader");
    /** @param {string} [ansiEncoding] */
    function open(ansiEncoding) {
      const reader = new library.default(new DataView(bytes.buffer));
      reader.parserConfig = { ansiEncoding };
      return reader;
    }
    // A message that is not in Unicode names its code page inside itself.
    const { messageCodepage = 1252 } = open().getFileData();
    const reader = open(messageCodepage === 65001 ? "utf-8" : `cp${messageCodepage}`);
    const { attachments = [], ...fields } = reader.getFileData();
    if (fields.error) throw new Error(fields.error);
    const files = attachments
      .filter(({ attachmentHidden }) => !attachmentHidden)
      .map((each) => reader.getAttachment(each));
    return { fields, files };
  },
};

/** @typedef {typeof jobs} Jobs */

/** @type {{ job: keyof Jobs, bytes: Uint8Array, limits: { pdfPagesMax: number } }} */
const { job, bytes, limits } = workerData;
parentPort?.postMessage(await jobs[job](bytes, limits));
