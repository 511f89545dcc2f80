// The whole page: the top bar, the list of worlds, and the world that the address names.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { linkTo, readLink } from "../link.js";
import type { Session } from "../session.js";
import { NewWorld } from "./new_world.js";
import { IconButton, Placeholder } from "./parts.js";
import { TokenPrompt } from "./token_prompt.js";
import { Welcome } from "./welcome.js";
import { WorldList } from "./world_list.js";
import { WorldView } from "./world_view.js";

const stateTexts = {
  connecting: "Connecting…",
  connected: "Connected",
  disconnected: "Disconnected. Trying again…",
  locked: "Needs a token",
};

/** What the address names. With no world there, or one that the token does not open, it comes to name the first that runs. */
function useLink(session: Session) {
  const link = useSignal(readLink());
  useEffect(() => {
    const read = () => {
      session.acceptInvitation();
      link.value = readLink();
    };
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, [link]);
  useSignalEffect(() => {
    const worlds = session.worlds.value ?? [];
    const first = worlds.find(({ running }) => running) ?? worlds[0];
    const isElsewhere = !link.value.world || (session.onlyWorld.value && link.value.world !== first?.id);
    if (isElsewhere && first && readLink().world === link.value.world) location.replace(linkTo(first.id));
  });
  return link.value;
}

/** A file may be dropped anywhere on the page. */
function useDrop(onFile: (file: File) => void) {
  useEffect(() => {
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop" && event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
    };
    addEventListener("dragover", take);
    addEventListener("drop", take);
    return () => {
      removeEventListener("dragover", take);
      removeEventListener("drop", take);
    };
  }, [onFile]);
}

export function App({ session }: { session: Session }) {
  const link = useLink(session);
  const creation = useSignal<{ file?: File } | null>(null);
  const showsList = useSignal(false);
  const isOwner = session.onlyWorld.value === null;
  const create = (file?: File) => {
    if (!isOwner) return;
    creation.value = { file };
    showsList.value = false;
  };
  const state = session.state.value;
  const notice = session.notice.value;
  useDrop(create);
  return (
    <>
      <header class="top">
        {isOwner && (
          <IconButton
            icon="menu"
            label="Worlds"
            class="quiet menu"
            isPressed={showsList.value}
            onClick={() => (showsList.value = !showsList.value)}
          />
        )}
        <img src="assets/icon.svg" alt="" width="24" height="24" />
        <h1>Muster</h1>
        <output class={`connection ${state}`}>{stateTexts[state]}</output>
        <a href="assets/reference.html">API</a>
        {session.token.value && state !== "locked" && (
          <button type="button" class="quiet" onClick={() => session.signOut()}>
            Sign out
          </button>
        )}
      </header>
      {isOwner && (
        <WorldList
          session={session}
          openId={link.world}
          isShown={showsList.value}
          onCreate={() => create()}
          onOpen={() => (showsList.value = false)}
        />
      )}
      <main>
        {link.world && session.worlds.value && state !== "locked" ? (
          <WorldView
            key={`${link.world} ${link.seat} ${session.token.value}`}
            session={session}
            id={link.world}
            link={link}
          />
        ) : session.worlds.value?.length === 0 ? (
          <Welcome session={session} onCreate={() => create()} />
        ) : (
          <Placeholder title="Loading…" />
        )}
      </main>
      <div class="notices" aria-live="polite">
        {notice && <p class={notice.isError ? "notice error" : "notice"}>{notice.text}</p>}
      </div>
      {creation.value && (
        <NewWorld session={session} file={creation.value.file} onClose={() => (creation.value = null)} />
      )}
      {state === "locked" && <TokenPrompt session={session} />}
    </>
  );
}
