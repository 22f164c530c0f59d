import type { components } from "../api/schema.gen.ts";
import { formatMoney, words } from "../ui/format.ts";

type Option = Pick<
  components["schemas"]["Option"],
  "id" | "byMail" | "provider" | "description" | "mode" | "split" | "partOf" | "cost"
>;

export function titleOf({ byMail, provider, description, mode, split, partOf }: Option): string {
  const part = partOf ? ", in part" : "";
  if (byMail) return `${provider}, ${description ?? mode}${part}`;
  return `${description ?? `${words(mode)}${split && !partOf ? ", smallest split" : ""}`}${part}`;
}

function plainNameOf(option: Option): string {
  return `“${titleOf(option)}”${option.byMail ? "" : ` from ${option.provider}`}`;
}

/** A quote as its card is headed. The price, and then the id, tell it from others like it. */
export function nameOfQuote(option: Option, options: Option[]): string {
  const [name, price] = [plainNameOf(option), formatMoney(option.cost)];
  const alike = options.filter((other) => other.id !== option.id && plainNameOf(other) === name);
  if (alike.length === 0) return name;
  const isPriceShared = alike.some(({ cost }) => formatMoney(cost) === price);
  return `${name} (${isPriceShared ? option.id : price})`;
}

/** The record names a quote by its id. */
export function withQuoteNames(sentence: string, options: Option[]): string {
  return sentence.replace(/\bOPT(-[A-Z\d]+)+/g, (id) => {
    const option = options.find((each) => each.id === id);
    return option ? nameOfQuote(option, options) : id;
  });
}

/** An auditor's check works a rule's sentence out again, so only the screen may reword it. */
export function rewordRuling(ruling: string, options: Option[]): string {
  const plain = ruling
    .replace("eligible option", "bookable quote")
    .replace(/It saves [A-Z]{3} 0(\.0+)? after its cost\./, "It costs the same as being late.")
    .replace("is eligible", "can be booked")
    .replace("then ETA, then id", "then ETA, then the order of entry");
  return withQuoteNames(plain, options);
}
