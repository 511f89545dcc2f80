// The page's tie to the server: the token, whether the server answers, its worlds, and notices about what failed.
import { computed, signal } from "@preact/signals";
import { Muster, MusterError, type Reply, type World } from "muster-client";
import { repeat } from "./timing.js";

const tokenKey = "muster-token";
const listEveryMs = 1500;
const noticeMs = 6000;
const worldsPerPage = 100;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export class Session {
  readonly token = signal(sessionStorage.getItem(tokenKey) ?? "");
  // The page's own folder, so that a proxy may serve everything under a prefix.
  readonly client = computed(
    () => new Muster({ url: new URL(".", location.href).href, token: this.token.value, retries: 1 }),
  );
  readonly state = signal<"connecting" | "connected" | "disconnected" | "locked">("connecting");
  readonly isVisible = signal(!document.hidden);
  /** Null until the first list has come. */
  readonly worlds = signal<World[] | null>(null);
  readonly hasMoreWorlds = signal(false);
  readonly notice = signal<{ text: string; isError: boolean } | null>(null);
  #pageSize = worldsPerPage;
  #listCount = 0;

  constructor() {
    document.addEventListener("visibilitychange", () => {
      this.isVisible.value = !document.hidden;
    });
    repeat(listEveryMs, async () => {
      if (this.state.value !== "locked" && this.isVisible.value) await this.listWorlds();
    });
  }

  async signIn(token: string): Promise<void> {
    this.token.value = token;
    await this.listWorlds();
    if (this.state.value === "connected") sessionStorage.setItem(tokenKey, token);
  }

  async listWorlds(): Promise<void> {
    const turn = ++this.#listCount;
    try {
      const query = { pageSize: this.#pageSize };
      const page = await this.client.value.request<Reply<"listWorlds">>("GET", "/v1/worlds", { query });
      if (turn !== this.#listCount) return;
      this.worlds.value = page.worlds;
      this.hasMoreWorlds.value = Boolean(page.nextPageToken);
      this.state.value = "connected";
    } catch (error) {
      if (turn === this.#listCount) this.#takeListFailure(error);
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

  #takeListFailure(error: unknown): void {
    // A token for one world may not list them, but still opens its own.
    if (error instanceof MusterError && error.code === 403) {
      this.worlds.value = [];
      this.state.value = "connected";
      return;
    }
    const isAway = error instanceof MusterError && error.code !== 401;
    // A token that cannot even be put in a header is as wrong as one that is refused.
    this.state.value = isAway || error instanceof SyntaxError ? "disconnected" : "locked";
  }
}
