// One world: its heading, field, timeline and panels.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { type Link, linkTo, readLink } from "../link.js";
import { messageOf, type Session } from "../session.js";
import { Tools } from "../watch/tools.js";
import { Watch } from "../watch/watch.js";
import { Field } from "./field.js";
import { Heading } from "./heading.js";
import { useKeys } from "./keys.js";
import { Panels } from "./panels.js";
import { Placeholder } from "./parts.js";
import { Timeline } from "./timeline.js";

const retryMs = 500;

function Missing({ reason }: { reason: string }) {
  return (
    <Placeholder title="This world cannot be shown">
      <p>{reason}</p>
    </Placeholder>
  );
}

function OpenWorld({ watch, link }: { watch: Watch; link: Link }) {
  const tools = useMemo(() => new Tools(watch), [watch]);
  useKeys(watch, tools);
  useEffect(() => tools.orders.follow(), [tools]);
  useEffect(() => tools.game.follow(), [tools]);
  useEffect(() => {
    if (link.tick === null && link.epoch === null) watch.time.goToNow();
    else watch.time.goTo(link.tick ?? 0, link.epoch ?? watch.world.value.epoch);
  }, [watch, link]);
  useSignalEffect(() => {
    const past = watch.time.past.value;
    const isStillOpen = readLink().world === watch.remote.id && readLink().seat === link.seat;
    if (isStillOpen)
      history.replaceState(
        null,
        "",
        linkTo(watch.remote.id, { seat: link.seat, epoch: past?.epoch, tick: past?.tick }),
      );
  });
  if (watch.failure.value) return <Missing reason={watch.failure.value} />;
  return (
    <>
      <Heading watch={watch} />
      <Field watch={watch} tools={tools} />
      <Timeline watch={watch} />
      <Panels watch={watch} />
    </>
  );
}

export function WorldView({ session, id, link }: { session: Session; id: string; link: Link }) {
  const opened = useSignal<Watch | string | null>(null);
  const isListed = session.worlds.value?.some((world) => world.id === id);
  // One that could not be opened is tried again for as long as the server lists it.
  const canOpen = opened.value instanceof Watch || session.state.value === "connected";
  const attempt = useSignal(0);
  const isOutdated = opened.value instanceof Watch ? opened.value.isReplaced.value : opened.value !== null && isListed;
  useEffect(() => {
    if (!isOutdated) return;
    const timer = setTimeout(() => {
      opened.value = null;
      attempt.value++;
    }, retryMs);
    return () => clearTimeout(timer);
  }, [isOutdated]);
  useEffect(() => {
    if (!canOpen) return;
    document.title = `${id} · Muster`;
    const opening = Watch.open(session, id, link.seat).catch(messageOf);
    opening.then((result) => {
      opened.value = result;
    });
    return () => void opening.then((result) => result instanceof Watch && result.close());
  }, [canOpen, attempt.value]);
  if (opened.value instanceof Watch) return <OpenWorld watch={opened.value} link={link} />;
  return opened.value ? <Missing reason={opened.value} /> : <Placeholder title="Loading…" />;
}
