// A real Postfix and a real Dovecot, on loopback ports and in a folder of their own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import { createTransport } from "nodemailer";
import PostalMime from "postal-mime";
import { vi } from "vitest";
import { selfSigned } from "../notify/receivers.ts";
import { startSmtpProxy } from "./smtp-proxy.ts";

const host = "127.0.0.1";
const password = "hush-mail-password";
const nobody = 65_534;
const patience = { timeout: 60_000, interval: 20 };

/**
 * Each address gets a mailbox, and the first is the desk's. Mail for anybody else at one of their
 * domains bounces, and mail for any other domain is refused. Dovecot asks `tokenInfoUrl`, with an
 * OAuth token added to its end, for the `email` that the token belongs to.
 */
export async function startMailServers(addresses: string[], { tokenInfoUrl = "" } = {}) {
  if (process.getuid() !== 0) throw new Error("Postfix starts only as root.");
  // The servers give up root, and could not enter the private folder that other tests use.
  const folder = await fs.mkdtemp("/tmp/scx-mail-");
  await fs.chmod(folder, 0o755);
  const [smtpPort, imapPort] = await freePorts(2);
  const setup = { folder, addresses, smtpPort, imapPort, tokenInfoUrl };
  await writeFiles(setup);

  const servers = [
    spawn("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], { stdio: "ignore" }),
    spawn("/usr/lib/postfix/sbin/master", ["-c", folder], { stdio: "ignore" }),
  ];
  const ended = Promise.allSettled(servers.map((server) => once(server, "exit")));
  const kill = () => servers.map((server) => server.kill());
  process.once("exit", kill);
  const proxy = await startSmtpProxy(smtpPort);

  async function stop() {
    process.off("exit", kill);
    kill();
    await Promise.all([ended, proxy.close()]);
    await fs.rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  // Called before Dovecot is up, Postfix finds nobody to check passwords, and stops for a minute.
  const listensOn = (port: number) => vi.waitFor(() => greeting(port), patience);
  const listening = listensOn(imapPort)
    .then(() => listensOn(smtpPort))
    .then(() => true);
  if (!(await Promise.race([listening.catch(() => null), ended.then(() => null)]))) {
    const logs = ["postfix", "dovecot"].map((name) =>
      fs.readFile(join(folder, `${name}.log`)).catch(() => ""),
    );
    const said = (await Promise.all(logs)).join("\n");
    await stop();
    throw new Error(`The mail servers did not start. Install postfix and dovecot-imapd.\n${said}`);
  }

  /** Resolves once Postfix has delivered or bounced all that it has accepted. */
  const delivered = () => vi.waitUntil(() => isQueueEmpty(folder), patience);

  /** Lends a signed-in IMAP client, as the mailbox's owner would use one. */
  async function asOwnerOf(user: string, use: (client: ImapFlow) => Promise<unknown>) {
    await delivered();
    const auth = { user, pass: password };
    const client = new ImapFlow({
      host,
      port: imapPort,
      secure: false,
      doSTARTTLS: false,
      auth,
      logger: false,
    });
    await client.connect();
    try {
      return await use(client);
    } finally {
      await client.logout();
    }
  }

  const [desk] = addresses;
  return {
    /** The desk's e-mail channel, which sends through the proxy. */
    config: {
      ...{ type: "email", host, port: proxy.port, tls: "none" },
      ...{ from: desk, user: desk, password },
      imap: { port: imapPort, tls: "none", pollSeconds: 1 },
    },
    /** Both servers offer STARTTLS with this certificate, for NODE_EXTRA_CA_CERTS. */
    certificateFile: join(folder, "cert.pem"),
    cutNext: proxy.cutNext,
    delivered,
    asOwnerOf,
    stop,

    /** Oldest first, as postal-mime parses them, each with its `raw` bytes and its `flags`. */
    messagesOf: (address: string) =>
      asOwnerOf(address, async (client) => {
        const { exists } = await client.mailboxOpen("INBOX", { readOnly: true });
        const found = exists ? await client.fetchAll("1:*", { source: true, flags: true }) : [];
        return Promise.all(
          found.map(async ({ source, flags }) => ({
            ...(await PostalMime.parse(source)),
            raw: source,
            flags: [...flags],
          })),
        );
      }),

    /** Sends as a forwarder would, with nodemailer's fields, and waits for the delivery. */
    async send(mail: object): Promise<{ messageId: string }> {
      const transport = createTransport({ host, port: smtpPort, ignoreTLS: true });
      const { messageId } = await transport.sendMail({ to: desk, ...mail });
      await delivered();
      return { messageId };
    },
  };
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, host));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function greeting(port: number): Promise<void> {
  const socket = connect(port, host);
  await once(socket, "data").finally(() => socket.destroy());
}

/** A message moves on to `active`, and its bounce starts again in `incoming`, so each is read twice. */
async function isQueueEmpty(folder: string): Promise<boolean> {
  for (const queue of ["incoming", "active", "incoming", "active"]) {
    const path = join(folder, "queue", queue);
    for (const name of await fs.readdir(path)) {
      const file = await fs.stat(join(path, name)).catch(() => null);
      // Postfix marks a message as executable once it has all of it.
      if (!file || file.mode & 0o100) return false;
    }
  }
  return true;
}

async function writeFiles(setup) {
  const { folder, addresses, tokenInfoUrl } = setup;
  const { key, cert } = await selfSigned();
  const files = {
    "key.pem": key,
    "cert.pem": cert,
    users: addresses.map((address) => `${address}:{PLAIN}${password}\n`).join(""),
    "oauth.conf": `tokeninfo_url = ${tokenInfoUrl}\nusername_attribute = email\n`,
    "dovecot.conf": dovecotConfig(setup),
    "main.cf": postfixConfig(setup),
    "master.cf": postfixServices(setup),
  };
  // Postfix waits for a file that has only just been written to settle.
  const earlier = new Date(Date.now() - 60_000);
  for (const [name, text] of Object.entries(files)) {
    await fs.writeFile(join(folder, name), text, { mode: 0o644 });
    await fs.utimes(join(folder, name), earlier, earlier);
  }

  const queues = "incoming active deferred bounce defer trace flush hold corrupt private public";
  const ofPostfix = ["data", ...queues.split(" ").map((name) => `queue/${name}`)];
  for (const name of [...ofPostfix, "queue/pid", "mail"]) {
    await fs.mkdir(join(folder, name), { recursive: true });
  }
  execFileSync("chown", ["postfix", ...ofPostfix], { cwd: folder });
  await fs.chown(join(folder, "mail"), nobody, nobody);
}

function postfixConfig({ folder, addresses }): string {
  const domains = new Set(addresses.map((address) => address.split("@")[1]));
  return `compatibility_level = 3.6
queue_directory = ${folder}/queue
data_directory = ${folder}/data
maillog_file = ${folder}/postfix.log
maillog_file_prefixes = ${folder}
myhostname = mail.test
inet_interfaces = ${host}
inet_protocols = ipv4
mydestination =
alias_maps =
default_transport = error:This server relays nothing
smtpd_relay_restrictions = reject_unauth_destination
smtpd_peername_lookup = no
smtpd_reject_unlisted_recipient = no
smtpd_sasl_auth_enable = yes
smtpd_sasl_type = dovecot
smtpd_sasl_path = ${folder}/queue/private/auth
smtpd_tls_security_level = may
smtpd_tls_chain_files = ${folder}/key.pem ${folder}/cert.pem
in_flow_delay = 0
virtual_mailbox_domains = ${[...domains].join(" ")}
virtual_mailbox_base = ${folder}/mail
virtual_mailbox_maps = inline:{ ${addresses.map((address) => `${address}=${address}/`).join(" ")} }
virtual_uid_maps = static:${nobody}
virtual_gid_maps = static:${nobody}
message_size_limit = 30000000
`;
}

/** There is no SMTP client among these, so no message can leave the machine. */
function postfixServices({ smtpPort }): string {
  return `${host}:${smtpPort} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
virtual unix - n n - - virtual
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
`;
}

function dovecotConfig({ folder, imapPort, tokenInfoUrl }): string {
  const tokens = `passdb {
  driver = oauth2
  mechanisms = xoauth2
  args = ${folder}/oauth.conf
}`;
  return `base_dir = ${folder}/dovecot
state_dir = ${folder}/dovecot-state
log_path = ${folder}/dovecot.log
protocols = imap
listen = ${host}
ssl_cert = <${folder}/cert.pem
ssl_key = <${folder}/key.pem
auth_mechanisms = plain ${tokenInfoUrl && "xoauth2"}
auth_failure_delay = 0
mail_location = maildir:${folder}/mail/%u
${tokenInfoUrl && tokens}
passdb {
  driver = passwd-file
  mechanisms = plain
  args = ${folder}/users
}
userdb {
  driver = static
  args = uid=${nobody} gid=${nobody} allow_all_users=yes
}
service imap-login {
  chroot =
  inet_listener imap {
    port = ${imapPort}
  }
  inet_listener imaps {
    port = 0
  }
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service auth {
  unix_listener ${folder}/queue/private/auth {
    user = postfix
  }
}
`;
}
