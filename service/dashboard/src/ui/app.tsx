// The whole page: the top bar, the list of worlds, and the world that the address names.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { linkTo, readLink } from "../link.js";
import type { Session } from "../session.js";
import { NewWorld } from "./new_world.js";
import { IconButton, Placeholder } from "./parts.js";
import { TokenPrompt } from "./token_prompt.js";
import { WorldList } from "./world_list.js";
import { WorldView } from "./world_view.js";

const stateTexts = {
  connecting: "Connecting…",
  connected: "Connected",
  disconnected: "Disconnected. Trying again…",
  locked: "Needs a token",
};

/** What the address names. With no world there, it comes to name the first that runs. */
function useLink(session: Session) {
  const link = useSignal(readLink());
  useEffect(() => {
    const read = () => {
      link.value = readLink();
    };
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, [link]);
  useSignalEffect(() => {
    const worlds = session.worlds.value ?? [];
    const first = worlds.find(({ running }) => running) ?? worlds[0];
    if (!link.value.world && first && !readLink().world) location.replace(linkTo(first.id));
  });
  return link.value;
}

/** A file may be dropped anywhere on the page. */
function useDrop(onFile: (file: File) => void) {
  useEffect(() => {
    const take = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") onFile(event.dataTransfer.files[0]);
    };
    addEventListener("dragover", take);
    addEventListener("drop", take);
    return () => {
      removeEventListener("dragover", take);
      removeEventListener("drop", take);
    };
  }, [onFile]);
}

function NoWorld({ session, onCreate }: { session: Session; onCreate(): void }) {
  if (session.worlds.value?.length !== 0) return <Placeholder title="Loading…" />;
  return (
    <Placeholder title="No worlds yet">
      <p>Start from an example, or drop a scenario or a replay on this page.</p>
      <button type="button" class="primary" onClick={onCreate}>
        Create a world
      </button>
    </Placeholder>
  );
}

export function App({ session }: { session: Session }) {
  const link = useLink(session);
  const creation = useSignal<{ file?: File } | null>(null);
  const showsList = useSignal(false);
  const create = (file?: File) => {
    creation.value = { file };
    showsList.value = false;
  };
  const state = session.state.value;
  const notice = session.notice.value;
  useDrop(create);
  return (
    <>
      <header class="top">
        <IconButton
          icon="menu"
          label="Worlds"
          class="quiet menu"
          isPressed={showsList.value}
          onClick={() => (showsList.value = !showsList.value)}
        />
        <img src="assets/icon.svg" alt="" width="24" height="24" />
        <h1>Muster</h1>
        <output class={`connection ${state}`}>{stateTexts[state]}</output>
        <a href="assets/reference.html">API</a>
      </header>
      <WorldList
        session={session}
        openId={link.world}
        isShown={showsList.value}
        onCreate={() => create()}
        onOpen={() => (showsList.value = false)}
      />
      <main>
        {link.world && state !== "locked" ? (
          <WorldView key={link.world} session={session} id={link.world} link={link} />
        ) : (
          <NoWorld session={session} onCreate={() => create()} />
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
