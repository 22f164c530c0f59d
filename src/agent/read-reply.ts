import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import { coordinatorModels } from "../domain/agent/run.ts";
import type { ModelReader } from "../domain/mail/reading.ts";
import { secondMs } from "../domain/time.ts";
import { hasBlanks, passagesOf, replyClaims, withClaims } from "../feeds/replies/claims.ts";
import { findingsIn } from "../feeds/replies/read-quote.ts";
import { type Credentials, openClient, troubleIn } from "./client.ts";
import { prompt } from "./prompts.ts";

export interface ReaderOptions extends Credentials {
  model?: string;
  /** Somebody who pasted a reply is waiting for this long at most. */
  timeoutMs?: number;
  /** Is told why Claude's reading was not used, in words that never hold the API key. */
  onFailure?(reason: string): void;
}

const [, defaultModel] = coordinatorModels;

/** Has Claude read what the rules left blank. It gets no tools, and none of the quoted history. */
export function claudeReader(options: ReaderOptions): ModelReader {
  const { model = defaultModel, timeoutMs = 20 * secondMs, onFailure } = options;
  const client = openClient(options);

  return async (mail, context, byRules) => {
    const findings = findingsIn(mail, context);
    if (!findings || !hasBlanks(byRules, findings)) return byRules;

    const reply = { writtenOn: findings.message.calendar.today, passages: passagesOf(findings) };
    try {
      const { parsed_output: claims } = await client.messages.parse(
        {
          model,
          max_tokens: 4000,
          system: prompt("read-reply"),
          messages: [{ role: "user", content: JSON.stringify(reply) }],
          output_config: { format: zodOutputFormat(replyClaims) },
        },
        // The signal also ends an answer that has begun and then stalls.
        { timeout: timeoutMs, signal: AbortSignal.timeout(timeoutMs) },
      );
      if (claims) return withClaims(byRules, claims, findings);
      onFailure?.("Claude gave no reading.");
    } catch (error) {
      onFailure?.(troubleIn(error, client)?.message ?? "Claude's answer could not be read.");
    }
    return byRules;
  };
}
