// The page's tie to the server: the token, whether the server answers, its worlds, and notices about what failed.
import { computed, signal } from "@preact/signals";
import { Muster, MusterError, type Reply, type World, type WorldClient } from "muster-client";
import { takeLinkedToken } from "./link.js";
import { kept, tokenKey } from "./storage.js";
import { repeat } from "./timing.js";

const listEveryMs = 1500;
const noticeMs = 6000;
const pollTimeoutMs = 5000;
const worldsPerPage = 100;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: number[]) =>
  error instanceof MusterError && codes.includes(error.code);

/** For a poll, which must not wait for ever on a server that has hung. */
export const pollTimeout = () => ({ signal: AbortSignal.timeout(pollTimeoutMs) });

// The page's own folder, so that a proxy may serve everything under a prefix.
const connect = (token: string) => new Muster({ url: new URL(".", location.href).href, token, retries: 1 });

const worldOf = (token: string) => /^muster_([a-z0-9-]+)_[a-f0-9]+_/.exec(token)?.[1] ?? null;

export class Session {
  readonly token = signal(sessionStorage.getItem(tokenKey) ?? "");
  readonly client = computed(() => connect(this.token.value));
  /** The one world that a viewer's or a seat's token opens. Null for the server's owner. */
  readonly onlyWorld = computed(() => worldOf(this.token.value));
  readonly state = signal<"connecting" | "connected" | "disconnected" | "locked">("connecting");
  readonly isVisible = signal(!document.hidden);
  /** Null until the first list has come. */
  readonly worlds = signal<World[] | null>(null);
  readonly hasMoreWorlds = signal(false);
  readonly notice = signal<{ text: string; isError: boolean } | null>(null);
  readonly #seatTokens = kept<Record<string, string>>("seats", {});
  #pageSize = worldsPerPage;
  #listCount = 0;

  constructor() {
    document.addEventListener("visibilitychange", () => {
      this.isVisible.value = !document.hidden;
    });
    this.acceptInvitation();
    repeat(listEveryMs, async () => {
      if (this.state.value !== "locked" && this.isVisible.value) await this.listWorlds();
    });
  }

  signIn(token: string): Promise<void> {
    this.token.value = token;
    return this.listWorlds();
  }

  acceptInvitation(): void {
    const token = takeLinkedToken();
    const isOwner =
      this.token.value !== "" && this.token.value === sessionStorage.getItem(tokenKey) && !this.onlyWorld.value;
    if (token && isOwner && worldOf(token))
      this.tell("This tab has the owner's token. Open the invitation in another.");
    else if (token) this.signIn(token);
  }

  signOut(): void {
    sessionStorage.clear();
    location.replace(location.pathname);
  }

  /** The owner plays a seat through a token of that seat, and so sees no more than any other player. */
  async takeSeat(id: string, seat: string): Promise<WorldClient> {
    const key = `${id} ${seat}`;
    const known = this.#seatTokens.value[key];
    const isValid =
      known &&
      (await connect(known)
        .world(id)
        .get()
        .then(Boolean, () => false));
    const token = isValid ? known : ((await this.client.value.world(id).createToken(seat)).token as string);
    this.#seatTokens.value = { ...this.#seatTokens.value, [key]: token };
    return connect(token).world(id);
  }

  async listWorlds(): Promise<void> {
    const turn = ++this.#listCount;
    try {
      const page = await this.#readWorlds();
      if (turn !== this.#listCount) return;
      this.worlds.value = page.worlds;
      this.hasMoreWorlds.value = Boolean(page.nextPageToken);
      this.state.value = "connected";
      sessionStorage.setItem(tokenKey, this.token.value);
    } catch (error) {
      // A token that cannot even be put in a header is as wrong as one that is refused.
      const isRefused = hasCode(error, 401, 403) || error instanceof TypeError;
      if (turn === this.#listCount) this.state.value = isRefused ? "locked" : "disconnected";
    }
  }

  listMoreWorlds(): Promise<void> {
    this.#pageSize += worldsPerPage;
    return this.listWorlds();
  }

  tell(text: string, isError = false): void {
    const notice = { text, isError };
    this.notice.value = notice;
    setTimeout(() => {
      if (this.notice.value === notice) this.notice.value = null;
    }, noticeMs);
  }

  /** Does what the user asked for, and tells them if it fails. */
  async attempt(action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.tell(messageOf(error), true);
    }
  }

  async #readWorlds(): Promise<Reply<"listWorlds">> {
    const [client, id] = [this.client.value, this.onlyWorld.value];
    if (id) return { worlds: [await client.world(id).get(pollTimeout())] };
    return client.request("GET", "/v1/worlds", { query: { pageSize: this.#pageSize }, ...pollTimeout() });
  }
}
