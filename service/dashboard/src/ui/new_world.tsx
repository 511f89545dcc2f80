// Makes a world from an example, from JSON that is typed, pasted or dropped, or from a replay or a snapshot.
import { signal, useSignal } from "@preact/signals";
import { MusterError, type World } from "muster-client";
import { useEffect, useRef } from "preact/hooks";
import { isReplay, readText, readyToRun, type Span, spanOfError } from "../scenario_text.js";
import { messageOf, type Session } from "../session.js";
import { type Example, Examples, examples } from "./examples.js";
import { Dialog } from "./parts.js";
import { openNewWorld } from "./welcome.js";

interface Problem {
  message: string;
  span: Span | null;
}

const contextLetters = 40;

/** These outlast the dialog, so that closing it loses nothing. */
const text = signal("");
/** The example that the text is, untouched. */
const chosen = signal("");
/** What the user had typed before an example or a file took its place. */
const setAside = signal("");

function Excerpt({ text, span: { start, end } }: { text: string; span: Span }) {
  const before = text.slice(0, start).split("\n");
  const [marked, ...further] = text.slice(start, end).split("\n");
  return (
    <code>
      Line {before.length}: {before.at(-1)?.trimStart().slice(-contextLetters)}
      <mark>{marked.slice(0, 2 * contextLetters)}</mark>
      {further.length === 0 && text.slice(end, end + contextLetters).split("\n")[0]}
    </code>
  );
}

function pointAt(editor: HTMLTextAreaElement, { start, end }: Span): void {
  const linesBefore = editor.value.slice(0, start).split("\n").length;
  editor.focus();
  editor.setSelectionRange(start, end);
  editor.scrollTop = (linesBefore / editor.value.split("\n").length) * editor.scrollHeight - editor.clientHeight / 2;
}

export function NewWorld({ session, file, onClose }: { session: Session; file?: File; onClose(): void }) {
  const problem = useSignal<Problem | null>(null);
  const isBusy = useSignal(false);
  const editor = useRef<HTMLTextAreaElement>(null);
  const client = session.client.value;

  function setText(newText: string) {
    text.value = newText;
    problem.value = null;
    chosen.value = "";
  }

  function replaceText(newText: string) {
    if (text.value.trim() && !chosen.value && text.value !== newText) setAside.value = text.value;
    setText(newText);
  }

  function choose({ name, text: example }: Example) {
    replaceText(readyToRun(example, name, session.worlds.value?.map(({ id }) => id) ?? []));
    chosen.value = name;
  }

  function restore() {
    const restored = setAside.value;
    setAside.value = "";
    replaceText(restored);
  }

  /** `source` is the editor's text, when that is what was sent. */
  async function open(making: Promise<World>, source?: string) {
    isBusy.value = true;
    try {
      openNewWorld(session, await making);
      if (source !== undefined) setText("");
      onClose();
    } catch (error) {
      const span = source && error instanceof MusterError ? spanOfError(source, error) : null;
      problem.value = { message: messageOf(error), span };
      if (span && editor.current) pointAt(editor.current, span);
    }
    isBusy.value = false;
  }

  function submit(event: Event) {
    event.preventDefault();
    const source = text.value;
    open(isReplay(source) ? client.importWorld(new Blob([source])) : client.createWorld(source), source);
  }

  async function take(picked?: File) {
    if (!picked) return;
    const content = await readText(picked).catch(() => undefined);
    if (content === undefined)
      problem.value = { message: `${picked.name} cannot be read. If it is a folder, drop a file from it.`, span: null };
    else if (content === null || isReplay(content)) await open(client.importWorld(picked));
    else replaceText(content);
  }

  /** The input is emptied, or choosing the same file again would be no change. */
  async function pick(input: HTMLInputElement) {
    await take(input.files?.[0]);
    input.value = "";
  }

  useEffect(() => void take(file), [file]);
  return (
    <Dialog title="New world" onClose={onClose}>
      <form class="stack wide" onSubmit={submit}>
        <Examples listed={examples} chosen={chosen.value} onChoose={choose} />
        <textarea
          ref={editor}
          aria-label="Scenario"
          aria-invalid={problem.value !== null}
          aria-errormessage="problem"
          placeholder="Choose an example, paste a scenario, or drop a scenario, a replay or a snapshot here."
          spellcheck={false}
          required
          value={text.value}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        {problem.value && (
          <p id="problem" class="problem" role="alert">
            {problem.value.message}
            {problem.value.span && <Excerpt text={text.value} span={problem.value.span} />}
          </p>
        )}
        <footer>
          <label class="button">
            Open a file…
            <input type="file" class="unseen" onChange={(event) => pick(event.currentTarget)} />
          </label>
          {setAside.value && (
            <button type="button" onClick={restore}>
              Bring back my text
            </button>
          )}
          <button type="submit" class="primary" disabled={isBusy.value}>
            {isBusy.value ? "Creating…" : "Create"}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
