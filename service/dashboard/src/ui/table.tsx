// A table of figures, with a row for each team or for each of its archetypes.
import { TeamDot } from "./parts.js";

export interface Row {
  team: number;
  name: string;
  figures: string[];
}

export function Table({ label, titles, rows }: { label: string; titles: string[]; rows: Row[] }) {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {titles.map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ team, name, figures }) => (
          <tr key={`${team} ${name}`}>
            <th>
              <TeamDot team={team} /> {name}
            </th>
            {figures.map((figure, i) => (
              <td key={titles[i + 1]}>{figure}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
