// The server's report of the battle that is shown: all of it, and the teams as they were at a past tick.
import { signal } from "@preact/signals";
import type { Reply } from "muster-client";
import { hasCode } from "../session.js";
import { repeat } from "../timing.js";
import type { Watch } from "./watch.js";

export type Report = Reply<"getReport">;

const checkEveryMs = 100;
const restMs = 700;

export class Reports {
  readonly whole = signal<Report | null>(null);
  /** Null in the present, and until it has come. */
  readonly past = signal<Report | null>(null);

  constructor(private readonly watch: Watch) {}

  /** Returns what stops it. */
  follow(): () => void {
    const { time, edits, restarts } = this.watch;
    const stops = [
      this.#keep(this.whole, () => [
        { epoch: time.epoch.value, ...(time.isEarlierEpoch.value && { tick: time.lastTick.value }) },
        time.lastTick.value,
        edits.value,
        restarts.value,
      ]),
      this.#keep(this.past, () => [time.past.value && { epoch: time.epoch.value, tick: time.shownTick.value }]),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Asks again whenever anything in `wish` has changed. The past is made anew for each request, so one runs at a time. */
  #keep(report: Reports["whole"], wish: () => [{ epoch: number; tick?: number } | null, ...unknown[]]): () => void {
    const { remote, session, isMoving } = this.watch;
    let [known, askedMs] = ["", 0];
    return repeat(checkEveryMs, async () => {
      const wished = wish();
      const isResting = isMoving.value && performance.now() - askedMs < restMs;
      if (
        JSON.stringify(wished) === known ||
        isResting ||
        !session.isVisible.value ||
        session.state.value !== "connected"
      )
        return;
      [known, askedMs] = [JSON.stringify(wished), performance.now()];
      try {
        report.value = wished[0] && (await remote.report(wished[0]));
      } catch (error) {
        if (hasCode(error, 400)) report.value = null;
        else known = "";
      }
    });
  }
}
