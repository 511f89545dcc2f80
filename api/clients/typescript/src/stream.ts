// A world's event stream, which resumes after the last message whenever its connection breaks.
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { MusterError, unreachable } from "./error.js";
import { backOff, type Transport } from "./transport.js";
import type { Query, StreamMessage } from "./types.js";

export interface StreamOptions {
  /** Ends the stream, with no error. */
  signal?: AbortSignal;
  /** Told when a connection is made, and when one is lost or cannot be made. */
  onConnection?: (isConnected: boolean) => void;
  /** Told each message's id before the message comes. Pass one as `lastEventId` to go on in a later run. */
  onEventId?: (id: string) => void;
  /** A connection that is silent for this long is replaced. By default 45,000: the server speaks every 15 s. */
  silenceMs?: number;
}

/** The messages of one connection. It returns only when the server says that the stream is over. */
async function* connect(
  transport: Transport,
  path: string,
  query: object,
  { signal, onConnection, silenceMs = 45_000 }: StreamOptions,
): AsyncGenerator<EventSourceMessage> {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  const unlessSilent = <Value>(pending: Promise<Value>) => {
    const timer = setTimeout(hangUp, silenceMs);
    const explain = (cause: unknown) =>
      Promise.reject(cause instanceof MusterError ? cause : unreachable(transport.url, cause));
    return pending.catch(explain).finally(() => clearTimeout(timer));
  };
  signal?.addEventListener("abort", hangUp);
  try {
    const response = await unlessSilent(transport.send("GET", path, { query, signal: connection.signal }));
    if (response.status === 204 || !response.body) return;
    onConnection?.(true);
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    const parsed: EventSourceMessage[] = [];
    const parser = createParser({ onEvent: (message) => parsed.push(message) });
    for (;;) {
      const { done, value } = await unlessSilent(reader.read());
      if (done) throw unreachable(transport.url, "the stream was closed");
      parser.feed(decoder.decode(value, { stream: true }));
      yield* parsed.splice(0);
    }
  } finally {
    signal?.removeEventListener("abort", hangUp);
    hangUp();
  }
}

export async function* streamEvents(
  transport: Transport,
  path: string,
  query: Query<"streamEvents">,
  options: StreamOptions,
): AsyncGenerator<StreamMessage> {
  let { lastEventId } = query;
  for (let failures = 0; !options.signal?.aborted; failures++) {
    try {
      for await (const { id, data } of connect(transport, path, { ...query, lastEventId }, options)) {
        if (options.signal?.aborted) return;
        const message: StreamMessage = JSON.parse(data);
        failures = 0;
        if (id) {
          lastEventId = id;
          options.onEventId?.(id);
        }
        yield message;
        if (message.type === "end") return;
      }
      return;
    } catch (error) {
      if (options.signal?.aborted) return;
      if (!(error instanceof MusterError && error.isTransient)) throw error;
    }
    options.onConnection?.(false);
    await backOff(failures, options.signal);
  }
}
