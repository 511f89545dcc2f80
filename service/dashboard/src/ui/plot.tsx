// Lines over time, drawn by uPlot, with a legend that follows the pointer.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { clock, compact } from "./format.js";

export interface Series {
  seconds: number[];
  lines: { key: string; values: number[] }[];
}

export interface LineLook {
  label: string;
  colour: string;
  dash?: number[];
  fill?: string;
}

const heightPixels = 118;
const axis = {
  stroke: "#8d99ab",
  font: "11px system-ui",
  ticks: { show: false },
  grid: { stroke: "#ffffff0d", width: 1 },
};

// A world that has not moved has one sample, which makes no line.
const points: uPlot.Series.Points = { show: ({ data }) => data[0].length === 1 };

function options(looks: LineLook[], width: number, onPoint: (index: number | null) => void): uPlot.Options {
  return {
    width,
    height: heightPixels,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: false }, y: { range: (_plot, least, most) => [Math.min(least, 0), (most || 1) * 1.08] } },
    axes: [
      {
        ...axis,
        size: 22,
        gap: 2,
        incrs: [1, 2, 5, 10, 30, 60, 120, 300, 900, 3600, 21600, 86400],
        values: (_plot, ticks) => ticks.map(clock),
      },
      { ...axis, size: 38, gap: 4, space: 26, values: (_plot, ticks) => ticks.map(compact) },
    ],
    series: [{}, ...looks.map(({ colour, dash, fill }) => ({ stroke: colour, dash, fill, width: 1.5, points }))],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
}

export function Plot({ title, series, lookOf }: { title: string; series: Series; lookOf(key: string): LineLook }) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const pointed = useSignal<number | null>(null);
  const looks = series.lines.map(({ key }) => lookOf(key));
  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const made = new uPlot(
      options(looks, element.clientWidth, (index) => (pointed.value = index)),
      undefined,
      element,
    );
    const resizing = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: heightPixels }));
    resizing.observe(element);
    plot.current = made;
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, [series.lines.map(({ key }) => key).join()]);
  useEffect(() => plot.current?.setData([series.seconds, ...series.lines.map(({ values }) => values)]), [series]);
  return (
    <figure class="plot" aria-label={title}>
      <figcaption>{title}</figcaption>
      <div ref={holder} />
      <ul>
        {series.lines.map(({ key, values }, i) => (
          <li key={key}>
            <span class={looks[i].dash ? "stroke dashed" : "stroke"} style={{ color: looks[i].colour }} />
            {looks[i].label} <strong>{compact(values.at(pointed.value ?? -1) ?? 0)}</strong>
          </li>
        ))}
      </ul>
    </figure>
  );
}
