// Loaded into every test process, and every Node process that a test starts. All TCP and TLS
// clients, fetch and the SDK among them, connect through this one method, before any DNS look-up.
import net from "node:net";

const loopback = new net.BlockList();
loopback.addSubnet("127.0.0.0", 8, "ipv4");
loopback.addAddress("::1", "ipv6");

export function isLoopback(host) {
  const family = net.isIP(host);
  return family === 0 ? host === "localhost" : loopback.check(host, `ipv${family}`);
}

const testDatabase = process.env.SCX_TEST_DATABASE_URL;
const testDatabaseHost = testDatabase && new URL(testDatabase).hostname;

function install() {
  const guard = {
    allows: ({ host }) => isLoopback(host) || host === testDatabaseHost,
    refused: [],
  };
  const { connect } = net.Socket.prototype;

  net.Socket.prototype.connect = function guarded(...given) {
    const [first, second] = given.flat();
    const target = typeof first === "object" ? first : { port: first, host: second };
    const host = (typeof target.host === "string" && target.host) || "localhost";
    if (target.path || guard.allows({ host, port: Number(target.port) })) {
      return connect.apply(this, given);
    }
    guard.refused.push(`${host}:${target.port}`);
    const error = new Error(`Tests stay on loopback, so ${host} was not connected to.`);
    process.nextTick(() => this.destroy(error));
    return this;
  };
  return guard;
}

globalThis.loopbackGuard ??= install();
export const guard = globalThis.loopbackGuard;
