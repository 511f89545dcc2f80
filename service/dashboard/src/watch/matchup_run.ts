// A matchup of a world's scenario, followed until it is done.
import { signal } from "@preact/signals";
import type { Muster, Reply } from "muster-client";
import { sleep } from "../timing.js";

const pollEveryMs = 250;

export class MatchupRun {
  readonly operation = signal<Reply<"getMatchup"> | null>(null);

  constructor(
    private readonly client: Muster,
    private readonly worldId: string,
  ) {}

  async start(runs: number, maxTicks: number, againstId: string | null): Promise<void> {
    const { client, operation } = this;
    const scenario = await client.world(this.worldId).scenario();
    const against = againstId ? await client.world(againstId).scenario() : undefined;
    operation.value = await client.createMatchup({ scenario, against, runs, maxTicks });
    try {
      while (!operation.value.done) {
        await sleep(pollEveryMs);
        operation.value = await client.getMatchup(operation.value.id);
      }
    } catch (error) {
      operation.value = null;
      throw error;
    }
  }

  async cancel(): Promise<void> {
    if (this.operation.value) await this.client.cancelMatchup(this.operation.value.id);
  }
}
