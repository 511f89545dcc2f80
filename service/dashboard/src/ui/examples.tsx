// The example scenarios, each with a map of how it begins.
import type { Scenario, Schemas } from "muster-client";
import { cellPicture, mapSize, reliefPicture } from "../field/map_pictures.js";
import { teamCss } from "../palette.js";
import { once } from "./parts.js";

/** The files of examples/, put here by the build. */
declare const EXAMPLES: { name: string; text: string }[];

const parsed = EXAMPLES.map((example) => ({ ...example, scenario: JSON.parse(example.text) as Scenario }));
export const games = parsed.filter(({ scenario }) => scenario.seats);
export const examples = [...games, ...parsed.filter(({ scenario }) => !scenario.seats)];
export type Example = (typeof examples)[number];

function Shape({ rect, circle, fill }: Schemas["Shape"] & { fill: string }) {
  if (circle) return <circle cx={circle[0]} cy={circle[1]} r={circle[2]} fill={fill} />;
  return rect ? (
    <rect x={rect[0]} y={rect[1]} width={rect[2] - rect[0]} height={rect[3] - rect[1]} fill={fill} />
  ) : null;
}

function shapesOf({ area, at, positions = [], count = 1 }: Schemas["Spawn"]): Schemas["Shape"][] {
  if (area) return [{ rect: area }];
  if (at) return [{ circle: [at[0], at[1], 2 + Math.sqrt(count) * 0.7] }];
  return positions.map(([x, y]) => ({ circle: [x, y, 2] }));
}

function addressOf(picture: ImageData): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
  return canvas.toDataURL();
}

/** The thumbnail is turned over, since y rises on the field. A picture's first row is its top, so it is turned back. */
function MapImages({ map }: { map: Schemas["Map"] }) {
  const [width, height] = mapSize(map);
  const pictures = [reliefPicture(map), cellPicture(map)].filter((picture) => picture !== null);
  return (
    <g transform={`translate(0 ${height}) scale(1 -1)`}>
      {pictures.map(addressOf).map((address) => (
        <image key={address} href={address} width={width} height={height} />
      ))}
    </g>
  );
}

function Thumbnail({ map = {}, size = mapSize(map), obstacles = [], pits = [], spawns = [], zones = {} }: Scenario) {
  const shapes = [
    ...Object.values(zones).map((zone) => ({ ...zone, fill: "#ffc86426" })),
    ...pits.map((pit) => ({ ...pit, fill: "#3a161c" })),
    ...obstacles.map((obstacle) => ({ ...obstacle, fill: "#66738a" })),
    ...spawns.flatMap((spawn) => shapesOf(spawn).map((shape) => ({ ...shape, fill: `${teamCss(spawn.team ?? 0)}99` }))),
  ];
  return (
    <svg viewBox={`0 0 ${size[0]} ${size[1]}`} aria-hidden="true">
      <MapImages map={map} />
      {shapes.map(Shape)}
    </svg>
  );
}

/** Made once, since a map's picture takes a while and these would be drawn again with each list of worlds. */
const thumbnails = new Map(examples.map(({ name, scenario }) => [name, <Thumbnail key={name} {...scenario} />]));

interface Props {
  listed: Example[];
  chosen?: string;
  onChoose(example: Example): void;
}

export function Examples({ listed, chosen, onChoose }: Props) {
  return (
    <div class="examples">
      {listed.map((example) => {
        const { name, scenario } = example;
        return (
          <button
            key={name}
            type="button"
            aria-pressed={chosen === undefined ? undefined : chosen === name}
            onClick={once(() => onChoose(example))}
          >
            {thumbnails.get(name)}
            <strong>{name.replaceAll("-", " ")}</strong>
            <small>{scenario.description}</small>
          </button>
        );
      })}
    </div>
  );
}
