import type { TrackingFormat } from "../../../domain/tracking/event.ts";
import type { Collector } from "../collector.ts";
import { unsupportedMessage } from "../limits.ts";
import { quoted, type Warn } from "../warnings.ts";
import { malformedEdi, type Segment, tagOf, valueAt } from "./segment.ts";

/** One layer of an envelope. Its trailer gives a count, then repeats the control number. */
interface Layer {
  header: string;
  trailer: string;
  /** The element of the header that holds the control number. */
  controlAt: number;
}

/** X12 and EDIFACT nest alike: an interchange, an optional group, a message. */
export interface Envelope {
  layers: [interchange: Layer, group: Layer, message: Layer];
  /** Tags that belong outside a message. */
  loose: string[];
}

export interface Message {
  interchange: Segment | undefined;
  group: Segment | undefined;
  header: Segment;
  body: Segment[];
  /** Says which message of the file the warning is about. */
  warn: Warn;
}

interface Opened {
  layer: Layer;
  depth: number;
  header: Segment;
  /** The groups or messages directly inside it. */
  held: number;
}

const messageDepth = 2;

/** Takes the messages out of their envelopes, with a warning for each that does not add up. */
export function messagesOf(segments: Segment[], envelope: Envelope, warn: Warn): Message[] {
  const { layers, loose } = envelope;
  const messages: Message[] = [];
  const open: Opened[] = [];
  const headerAt = (depth: number) => open.find((each) => each.depth === depth)?.header;

  function abandonFrom(depth: number): void {
    for (const opened of open.splice(open.filter((each) => each.depth < depth).length)) {
      warn(`${nameOf(opened)} has no ${opened.layer.trailer}, so the file may be cut short.`);
    }
  }

  function begin(layer: Layer, header: Segment): void {
    const opened = { layer, depth: layers.indexOf(layer), header, held: 0 };
    abandonFrom(opened.depth);
    const parent = open.at(-1);
    if (parent) parent.held += 1;
    else if (opened.depth > 0) warn(`There is no ${layers[0].header}, so the sender is unknown.`);
    open.push(opened);
    if (opened.depth !== messageDepth) return;
    messages.push({
      interchange: headerAt(0),
      group: headerAt(1),
      header,
      body: [],
      warn: (warning) => warn(`${nameOf(opened)}: ${warning}`),
    });
  }

  function end(layer: Layer, trailer: Segment): void {
    abandonFrom(layers.indexOf(layer) + 1);
    const opened = open.at(-1);
    if (opened?.layer !== layer) {
      warn(`${layer.trailer} comes with no ${layer.header} before it.`);
      return;
    }
    open.pop();
    const segmentCount = (messages.at(-1)?.body.length ?? 0) + 2;
    checkTrailer(opened, trailer, opened.depth === messageDepth ? segmentCount : opened.held, warn);
  }

  for (const segment of segments) {
    const tag = tagOf(segment);
    const layer = layers.find(({ header, trailer }) => tag === header || tag === trailer);
    if (layer?.header === tag) begin(layer, segment);
    else if (layer) end(layer, segment);
    else if (open.at(-1)?.depth === messageDepth) messages.at(-1)?.body.push(segment);
    else if (!loose.includes(tag)) warn(`${quoted(tag)} is outside any message, and was left out.`);
  }
  abandonFrom(0);
  return messages;
}

function nameOf({ layer, header }: Opened): string {
  return `${layer.header} ${quoted(valueAt(header, layer.controlAt))}`;
}

const contents = ["groups or messages", "messages", "segments"];

function checkTrailer(opened: Opened, trailer: Segment, found: number, warn: Warn): void {
  const { layer, depth, header } = opened;
  const declared = valueAt(trailer, 1);
  if (Number(declared) !== found) {
    const count = /^\d{1,10}$/.test(declared) ? Number(declared) : quoted(declared);
    const declares = `${layer.trailer} declares ${count} as its count of ${contents[depth]}`;
    warn(`${nameOf(opened)}: ${declares}, but the file has ${found}.`);
  }
  const control = valueAt(trailer, 2);
  if (unpadded(control) !== unpadded(valueAt(header, layer.controlAt))) {
    warn(`${nameOf(opened)}: ${layer.trailer} has another control number, ${quoted(control)}.`);
  }
}

function unpadded(control: string): string {
  return control.replace(/^0+/, "");
}

/** The format that a message was read as, or else what kind of message it is. */
type Outcome = { format: TrackingFormat } | { unread: string };

/** A file may mix kinds of message. It is refused only if none of them is a status message. */
export function readMessages(
  messages: Message[],
  collector: Collector,
  read: (message: Message) => Outcome,
): TrackingFormat {
  const outcomes = messages.map((message) => {
    const countBefore = collector.events.length;
    const outcome = read(message);
    if ("unread" in outcome) message.warn(`It is ${outcome.unread}, and was left out.`);
    else if (collector.events.length === countBefore) message.warn("It holds no status.");
    return outcome;
  });

  const outcome = outcomes.find((each) => "format" in each) ?? outcomes[0];
  if (!outcome) throw malformedEdi("its envelope holds no message");
  if ("unread" in outcome) throw unsupportedMessage(outcome.unread);
  return outcome.format;
}
