// Requests, and retrying them so that each is applied once.
import { MusterError, refusal, unreachable } from "./error.js";

export interface ClientOptions {
  /** By default `http://127.0.0.1:8080`. */
  url?: string;
  token?: string;
  /** How often a request is repeated when the server is away. By default 5, which spans about six seconds. */
  retries?: number;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** By default a random one. Give your own to repeat a call safely after your program restarts. */
  requestId?: string;
}

export interface Call extends CallOptions {
  query?: object;
  /** Text and bytes go as they are, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

const firstBackoffMs = 200;
const longestBackoffMs = 5000;

/** Waits longer after each failure, with jitter so that clients do not all return at once. */
export function backOff(failures: number, signal?: AbortSignal): Promise<void> {
  const delayMs = Math.min(firstBackoffMs * 2 ** failures, longestBackoffMs) * (0.75 + Math.random() / 2);
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, delayMs);
    signal?.addEventListener("abort", wake);
  });
}

// It need only be unique. `crypto.randomUUID` is missing from Node 18's globals and from pages served over plain HTTP.
function newRequestId(): string {
  return [Date.now(), Math.random() * 2 ** 52, Math.random() * 2 ** 52].map((part) => part.toString(36)).join("-");
}

function encodeQuery(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value != null && String(value) !== "");
  return given.length ? `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}` : "";
}

function encodeBody(body: unknown): BodyInit | undefined {
  const isRaw = typeof body === "string" || body instanceof Blob || body instanceof ArrayBuffer;
  return isRaw || ArrayBuffer.isView(body) ? (body as BodyInit) : JSON.stringify(body);
}

function withRequestId(call: Call): Call {
  const isInBody = (call.body as CallOptions | undefined)?.requestId;
  return isInBody ? call : { ...call, query: { requestId: call.requestId ?? newRequestId(), ...call.query } };
}

export class Transport {
  readonly url: string;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.url = (options.url ?? "http://127.0.0.1:8080").replace(/\/+$/, "");
    this.#options = options;
  }

  /** One attempt. It throws unless the reply is a success. */
  async send(method: string, path: string, { query, body, headers, signal }: Call): Promise<Response> {
    const { token, fetch: send = fetch } = this.#options;
    const allHeaders = new Headers(headers);
    if (token) allHeaders.set("Authorization", `Bearer ${token}`);
    const request = { method, headers: allHeaders, body: encodeBody(body), signal };
    const response = await send(this.url + path + encodeQuery(query), request).catch((cause) => {
      signal?.throwIfAborted();
      throw unreachable(this.url, cause);
    });
    if (!response.ok) throw await refusal(response);
    return response;
  }

  async bytes(method: string, path: string, call: Call = {}): Promise<Uint8Array<ArrayBuffer>> {
    const repeatable = method === "POST" || method === "PATCH" ? withRequestId(call) : call;
    for (let failures = 0; ; failures++) {
      try {
        return await this.#readWhole(await this.send(method, path, repeatable));
      } catch (error) {
        call.signal?.throwIfAborted();
        if (!(error instanceof MusterError)) throw error;
        // The attempt whose reply was lost did the deleting.
        if (method === "DELETE" && failures > 0 && error.code === 404) return new TextEncoder().encode("{}");
        if (!error.isTransient || failures >= (this.#options.retries ?? 5)) throw error;
      }
      await backOff(failures, call.signal);
    }
  }

  async json<Reply>(method: string, path: string, call?: Call): Promise<Reply> {
    return JSON.parse(new TextDecoder().decode(await this.bytes(method, path, call)));
  }

  /** The items under `key` on every page of a list. */
  async list<Item>(path: string, key: string, call: Call = {}): Promise<Item[]> {
    const pages: Item[][] = [];
    let pageToken: unknown;
    do {
      const query = { ...call.query, ...(pageToken ? { pageToken } : {}) };
      const page = await this.json<Record<string, unknown>>("GET", path, { ...call, query });
      pages.push(page[key] as Item[]);
      pageToken = page.nextPageToken;
    } while (pageToken);
    return pages.flat();
  }

  async #readWhole(response: Response): Promise<Uint8Array<ArrayBuffer>> {
    try {
      return new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
      throw unreachable(this.url, cause);
    }
  }
}
