// Asks for the token of a server that needs one.
import { useSignal } from "@preact/signals";
import type { Session } from "../session.js";
import { Dialog } from "./parts.js";

export function TokenPrompt({ session }: { session: Session }) {
  const isRefused = useSignal(session.token.peek() !== "");
  async function submit(event: SubmitEvent) {
    event.preventDefault();
    await session.signIn(String(new FormData(event.target as HTMLFormElement).get("token")).trim());
    isRefused.value = true;
  }
  return (
    <Dialog title="This server needs a token">
      <form class="stack narrow" onSubmit={submit}>
        <p class="hint">
          It is the server's <code>--token</code>, the one that it printed when it first started, or one for a single
          world. This tab keeps it until you close it.
        </p>
        <input name="token" type="password" aria-label="Token" placeholder="Token" autocomplete="off" required />
        {isRefused.value && (
          <p class="problem" role="alert">
            The server did not accept that token.
          </p>
        )}
        <button type="submit" class="primary">
          Connect
        </button>
        {session.onlyWorld.value && (
          <button type="button" onClick={() => session.signOut()}>
            Sign out
          </button>
        )}
      </form>
    </Dialog>
  );
}
