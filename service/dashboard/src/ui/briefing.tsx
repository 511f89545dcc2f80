// What a player needs to know: the aim of the game, who else plays, and the controls.
import type { Watch } from "../watch/watch.js";
import { count } from "./format.js";
import { TeamDot } from "./parts.js";
import { seatsOf } from "./seats.js";

function controlsOf({ scenario }: Watch): [string, string][] {
  const { powers = {}, archetypes = {} } = scenario.value;
  const hasHero = Object.values(archetypes).some(({ abilities = {} }) =>
    Object.values(abilities).some(({ autocast }) => !autocast),
  );
  const controls: [string, string, boolean?][] = [
    ["Space", "Play or pause"],
    ["Z X C…", "Take a power, then click to aim it", Object.keys(powers).length > 0],
    ["W A S D", "Steer the one who is selected"],
    ["Q E R", "Use its abilities, towards the pointer", hasHero],
    ["Drag", "Select your agents"],
    ["Right-click", "Go there, or attack that enemy"],
    ["Right-drag", "Form up along that line"],
    ["Shift", "Add the order as a waypoint"],
    ["Arrows, wheel", "Pan and zoom"],
  ];
  return controls.filter(([, , applies = true]) => applies).map(([keys, meaning]) => [keys, meaning]);
}

export function Briefing({ watch }: { watch: Watch }) {
  const { description, seat, match } = watch.world.value;
  return (
    <>
      <h4>Objective</h4>
      <p class="objective">{description || "Be the last side standing."}</p>
      <h4>Seats</h4>
      <ul>
        {seatsOf(watch).map(({ name, teams }) => {
          const lateTurns = match?.seats.find((other) => other.name === name)?.lateTurns;
          return (
            <li key={name}>
              <TeamDot team={teams[0]} /> {name}{" "}
              <small>{name === seat?.name ? "you" : lateTurns ? `has missed ${count(lateTurns)} turns` : ""}</small>
            </li>
          );
        })}
      </ul>
      <h4>Controls</h4>
      <table class="controls">
        <tbody>
          {controlsOf(watch).map(([keys, meaning]) => (
            <tr key={keys}>
              <th>
                <kbd>{keys}</kbd>
              </th>
              <td>{meaning}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
