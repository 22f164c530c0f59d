/** Each fault, and how likely it is at each opportunity in a history that has it switched on. */
export const faultRates = {
  "connection refused": 0.25,
  "request lost": 0.3,
  "request delayed": 0.3,
  "request repeated": 0.25,
  "request garbled": 0.1,
  "reply lost": 0.35,
  "reply delayed": 0.25,
  "reply garbled": 0.25,
  "reply recorded twice": 0.4,
  "look-up fails": 0.3,
  "look-up garbled": 0.2,
  "look-up lags": 0.7,
  "notification lost": 0.5,
  "notification repeated": 0.5,

  "carrier declines": 0.2,
  "carrier only acknowledges": 0.4,
  "carrier charges another price": 0.15,
  "carrier reverses a booking": 0.15,
  "carrier keeps a fee": 0.5,
  "carrier lists later than it declared": 0.1,
  "carrier's clock is off": 1,

  "crash inside the approval": 0.1,
  "crash inside the claim": 0.08,
  "crash before the call": 0.1,
  "crash after the call": 0.12,
  "crash inside the recording": 0.08,
  "freeze before the call": 0.12,
  "freeze while connecting": 0.12,
  "freeze after the call": 0.15,
  "two servers take one job": 0.15,

  "approval clicked twice": 0.3,
  "approval with another card's digest": 0.3,
  "manager attests wrongly": 0.3,
} as const;

export type Fault = keyof typeof faultRates;

/** What people do between a card and its booking, and what faults lead to. */
export const happenings = [
  "ETA changes",
  "destination changes",
  "policy changes",
  "approver's role changes",
  "approver is disabled",
  "sending is paused",
  "rival approval",
  "card is denied",
  "booking is made outside",
  "manager attests",
  "manager settles a mismatch",
  "request is resent",
  "key is remembered",
  "key has expired",
  "request arrives past its deadline",
  "late reply after a takeover",
  "network makes a second booking",
  "backup is restored",
  "all is rolled back",
  "look-up is down",
  "clock steps forward",
  "clock steps back",
  "person is asked after a loss",
] as const;

export type Happening = (typeof happenings)[number];
