import { arePasswordsOff } from "../../access/passwords.ts";
import { publicUrlOf } from "../../desk/notifications/settings.ts";
import {
  type IdentityProvider,
  ProviderFault,
  redirectUrlAt,
  registrationOf,
} from "../../domain/identity.ts";
import { conflict } from "../../domain/refusal.ts";
import { findUser } from "../../store/access/users.ts";
import { checkSignIn, faultOf } from "../checks/sign-in.ts";
import { providerFrom, signInConfig } from "../config/sign-in.ts";
import type { Field } from "../form.ts";
import { type Kind, type Section, type TestResult, testResult } from "../section.ts";

function opening(fixed: object): Kind<IdentityProvider>["open"] {
  return (given, { guard }) => providerFrom(signInConfig.parse({ ...fixed, ...given }), guard);
}

const clientId: Field = { key: "clientId", type: "text", label: "Client ID", role: "account" };
const clientSecret: Field = { key: "clientSecret", type: "secret", label: "Client secret" };
const issuer = {
  key: "issuer",
  type: "text",
  role: "url",
  expects:
    "give an address that starts with https://. For Microsoft or Google, choose that kind above.",
} as const;

const kinds: Kind<IdentityProvider>[] = [
  {
    id: "microsoft",
    label: "Microsoft Entra ID",
    description:
      "Ask your Microsoft 365 admin to register a web app in Entra, for your directory only and " +
      "with the redirect address below, and to send you these three values.",
    fields: [
      {
        key: "tenantId",
        type: "text",
        label: "Directory (tenant) ID",
        role: "route",
        expects: "give your company's ID as Entra shows it: 36 letters, digits and hyphens.",
      },
      { ...clientId, label: "Application (client) ID" },
      { ...clientSecret, help: "Its value, and not its ID." },
      {
        key: "authority",
        type: "text",
        label: "Sign-in address",
        help: "Only for a national cloud.",
        placeholder: "The usual one",
        role: "url",
        isOptional: true,
        isAdvanced: true,
        expects: "give an address that starts with https://.",
      },
    ],
    open: opening({ type: "microsoft" }),
  },
  {
    id: "google",
    label: "Google Workspace",
    description:
      "Ask your Google admin to make an OAuth client for a web application, with the redirect " +
      "address below, and to send you its ID and secret.",
    fields: [
      {
        key: "domains",
        type: "list",
        label: "Your company's domains",
        help: "With commas between them. Every other Google account is refused.",
        placeholder: "example.com",
        role: "account",
        expects: "give only what follows the @, such as example.com.",
      },
      clientId,
      clientSecret,
    ],
    open: opening({ type: "google" }),
  },
  {
    id: "okta",
    label: "Okta",
    description:
      "Ask your Okta admin to create an OIDC web application with the redirect address below, to " +
      "assign your colleagues to it, and to send you its ID and secret.",
    fields: [
      { ...issuer, label: "Your Okta address", placeholder: "https://example.okta.com" },
      clientId,
      clientSecret,
    ],
    open: opening({ type: "oidc", name: "Okta" }),
  },
  {
    id: "oidc",
    label: "Another provider",
    description:
      "It must speak OpenID Connect. Ask whoever looks after it to register a web application " +
      "with the redirect address below.",
    fields: [
      {
        key: "name",
        type: "text",
        label: "What your colleagues call it",
        help: 'The button will say "Sign in with" and this.',
        expects: "use at most 40 characters.",
      },
      { ...issuer, label: "Issuer address", placeholder: "https://login.example.com" },
      clientId,
      clientSecret,
    ],
    open: opening({ type: "oidc" }),
  },
];

const passwordsAreOff = conflict(
  "passwords_off",
  "Passwords are off, so nobody could sign in if this went wrong. Turn them back on first.",
);
const noOtherWayIn = conflict(
  "no_password",
  "You have no password, so you could not sign in again. First give yourself a password link, under Users.",
);

const onlyOnThisComputer: TestResult = {
  status: "warning",
  message:
    "The redirect address does not start with https://. Before colleagues can sign in from their " +
    "own computers, whoever runs the server must give it such an address, in SCX_PUBLIC_URL.",
};

export const signIn: Section<IdentityProvider> = {
  id: "sign-in",
  page: "Sign-in",
  title: "Company sign-in",
  description:
    "People sign in with their work account. Only those whom you invite get in, with the role " +
    "that you give them here.",
  noun: "company sign-in",
  naming: { only: "Sign-in provider" },
  kinds,
  // Otherwise a lost key would turn passwords back on.
  staysWhenLocked: true,
  fixedEntries: ({ file }) => (file.signIn ? [["Sign-in provider", file.signIn]] : []),
  toPassOn: (services) => [
    { label: "Redirect address", value: redirectUrlAt(publicUrlOf(services)) },
  ],

  async refusalOfChange({ before, after }, { services, actor }) {
    const { db } = services;
    if (!before) return null;
    if (await arePasswordsOff(db, before)) {
      if (!after || registrationOf(after) !== registrationOf(before)) return passwordsAreOff;
      // A new secret is tried first, since a typo would lock everybody out.
      const fault = await faultOf(after, redirectUrlAt(publicUrlOf(services)));
      const message = `${fault} Passwords are off, so nothing was changed.`;
      return fault ? conflict("passwords_off", message) : null;
    }
    return after || (await findUser(db, actor.id))?.hasPassword ? null : noOtherWayIn;
  },

  watch(provider, { note }) {
    function noteFault(error: unknown): never {
      if (error instanceof ProviderFault) note("Signing in", error.message);
      throw error;
    }
    return {
      ...provider,
      signInUrl: (...given) => provider.signInUrl(...given).catch(noteFault),
      async identify(...given) {
        const identity = await provider.identify(...given).catch(noteFault);
        note("Signing in", null);
        return identity;
      },
    };
  },
  install([entry], inForce) {
    inForce.companySignIn = entry && { provider: entry.thing, setUpBy: entry.setUpBy };
  },
  describe: ({ name, issuer, clientId }) => [
    { label: "The button says", value: `Sign in with ${name}` },
    { label: "Provider's address", value: issuer },
    { label: "Client ID", value: clientId },
  ],
  async test(provider, { services }) {
    const redirectUrl = redirectUrlAt(publicUrlOf(services));
    const result = testResult(
      await faultOf(provider, redirectUrl),
      `${provider.name} answers, and did not refuse the client ID or the secret. To be sure, sign in with it yourself.`,
    );
    return redirectUrl.startsWith("https:") ? [result] : [result, onlyOnThisComputer];
  },
  check: async (provider) => [await checkSignIn(provider)],
};
