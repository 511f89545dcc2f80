// The example scenarios, each with a map of how it begins.
import { useSignal } from "@preact/signals";
import type { Scenario, Schemas } from "muster-client";
import { teamCss } from "../palette.js";

/** The files of examples/, put here by the build. */
declare const EXAMPLES: { name: string; text: string }[];

const examples = EXAMPLES.map((example) => ({ ...example, scenario: JSON.parse(example.text) as Scenario }));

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

function Thumbnail({ size = [1, 1], obstacles = [], pits = [], spawns = [] }: Scenario) {
  const shapes = [
    ...pits.map((pit) => ({ ...pit, fill: "#3a161c" })),
    ...obstacles.map((obstacle) => ({ ...obstacle, fill: "#66738a" })),
    ...spawns.flatMap((spawn) => shapesOf(spawn).map((shape) => ({ ...shape, fill: `${teamCss(spawn.team ?? 0)}99` }))),
  ];
  return (
    <svg viewBox={`0 0 ${size[0]} ${size[1]}`} aria-hidden="true">
      {shapes.map(Shape)}
    </svg>
  );
}

export function Examples({ onChoose }: { onChoose(name: string, text: string): void }) {
  const chosen = useSignal("");
  const choose = (name: string, text: string) => {
    chosen.value = name;
    onChoose(name, text);
  };
  return (
    <div class="examples">
      {examples.map(({ name, text, scenario }) => (
        <button key={name} type="button" aria-pressed={chosen.value === name} onClick={() => choose(name, text)}>
          <Thumbnail {...scenario} />
          <strong>{name}</strong>
          <small>{scenario.description}</small>
        </button>
      ))}
    </div>
  );
}
