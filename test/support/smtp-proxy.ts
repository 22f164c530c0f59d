import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";

/**
 * At `before_data` the client has sent none of the message. At `mid_data` the server gets half of
 * the first packet. At `after_dot` the server has taken the message, and its answer is lost.
 */
type CutPoint = "before_data" | "mid_data" | "after_dot";

/** Passes SMTP on to a loopback port. It can cut only a connection that is in clear text. */
export async function startSmtpProxy(serverPort: number) {
  const sockets = new Set<Socket>();
  let planned: { point: CutPoint; hangs: boolean; reached(): void } | null = null;

  const proxy = createServer((client) => {
    const server = connect(serverPort, "127.0.0.1");
    for (const socket of [client, server]) {
      sockets.add(socket.setNoDelay());
      socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    }
    let isInData = false;
    let isCut = false;

    function cutsAt(point: CutPoint, lastBytes = Buffer.alloc(0)): boolean {
      if (planned?.point !== point) return false;
      isCut = true;
      server.end(lastBytes);
      if (!planned.hangs) client.destroy();
      planned.reached();
      planned = null;
      return true;
    }

    client.on("data", (bytes) => {
      if (isCut || (isInData && cutsAt("mid_data", bytes.subarray(0, bytes.length / 2)))) return;
      server.write(bytes);
    });
    server.on("data", (bytes) => {
      if (isCut || (isInData && cutsAt("after_dot"))) return;
      isInData = /^354 /m.test(bytes.toString());
      if (!(isInData && cutsAt("before_data"))) client.write(bytes);
    });
    client.on("close", () => server.end());
    server.on("close", () => isCut || client.end());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  return {
    port: proxy.address().port,
    /** Resolves when a message gets there. With `hangs`, its sender is left waiting. */
    cutNext: (point: CutPoint, { hangs = false } = {}) =>
      new Promise<void>((reached) => {
        planned = { point, hangs, reached };
      }),
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(proxy.close(), "close");
    },
  };
}
