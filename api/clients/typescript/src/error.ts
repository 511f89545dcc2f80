// The one kind of error that the client throws, aborts aside.
import type { Schemas } from "./types.js";

export class MusterError extends Error {
  override readonly name = "MusterError";
  /** The HTTP status, or 0 when no reply came. */
  readonly code: number;
  /** Such as `INVALID_ARGUMENT`. */
  readonly status: string;
  readonly details: Schemas["ErrorDetail"][];

  constructor({ code, status, message, details = [] }: Schemas["ErrorStatus"], cause?: unknown) {
    super(message, { cause });
    this.code = code;
    this.status = status;
    this.details = details;
  }

  /** Whether the same request may succeed later. 502 and 504 are a proxy's words for a server that is away. */
  get isTransient(): boolean {
    return [0, 502, 503, 504].includes(this.code);
  }
}

export function unreachable(url: string, cause: unknown): MusterError {
  return new MusterError({ code: 0, status: "UNAVAILABLE", message: `no answer from ${url}` }, cause);
}

/** The server's own error, or the bare status where something else answered in its place. */
export async function refusal(response: Response): Promise<MusterError> {
  const body = await response.json().catch(() => null);
  if (typeof body?.error?.message === "string") return new MusterError(body.error);
  const message = `HTTP ${response.status} ${response.statusText}`.trim();
  return new MusterError({ code: response.status, status: "UNKNOWN", message });
}
