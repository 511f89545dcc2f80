// Numbers, names and events as people read them.
import type { WorldEvent } from "muster-client";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const count = (value: number) => whole.format(value);
export const compact = (value: number) => short.format(value);
export const percent = (share: number) => `${Math.round(share * 100)}%`;
export const words = (constant: string) => constant.toLowerCase().replaceAll("_", " ");

export function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

const named = (preposition: string, id: number) => (id < 0 ? "" : ` ${preposition} #${id}`);

const lost = ({ dmgDealt, shieldDealt }: { dmgDealt: number; shieldDealt?: number }) =>
  `−${count(dmgDealt)}${shieldDealt ? ` and −${count(shieldDealt)} shield` : ""}`;

/** What an event says beyond its type and whose it is. */
export function describe(event: WorldEvent): string {
  switch (event.type) {
    case "hit":
      return lost(event) + (event.isCritical ? " critical" : "") + named("from", event.instigatorId);
    case "heal":
      return `+${count(event.amount)}${named("from", event.instigatorId)}`;
    case "status":
      return `${words(event.state)} ${event.name}`;
    case "ability":
      return `${words(event.state)} ${event.name}${named("at", event.targetId)}`;
    case "transform":
      return `was ${event.previousArchetype} of team ${event.previousTeam}`;
    case "attack":
      return words(event.state) + named("at", event.attackTargetId);
    case "death":
      return event.instigatorId < 0 ? words(event.state) : `killed by #${event.instigatorId}`;
    case "animStateChange":
      return `${words(event.previousState)} → ${words(event.newState)}`;
    case "statisticsChange":
      return `${count(event.statistics.totalDamage)} dealt, ${event.statistics.totalKills} killed`;
    case "fx":
      return `${words(event.operation)} host ${event.hostId}`;
    case "move":
      return words(event.state) + (event.blocked ? ", blocked" : "");
    case "terrain":
      return `edit ${event.revision}`;
    case "trigger":
      return event.name;
    case "counter":
      return `${event.name} of team ${event.team} is ${event.value}`;
    case "outcome":
      return event.winner === null ? "a draw" : `team ${event.winner} wins`;
    default:
      return "state" in event ? words(event.state) : "";
  }
}
