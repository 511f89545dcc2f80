// Scenario files as text: reading them as people save them, and finding where an error points.
import { applyEdits, modify, type Node, parse, parseTree } from "jsonc-parser";
import type { MusterError } from "muster-client";

export interface Span {
  start: number;
  end: number;
}

/** Null for a file that is not text. */
export async function readText(file: Blob): Promise<string | null> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  // A text area has only line feeds, and offsets must agree with it.
  return text.includes("\0") ? null : text.replace(/\r\n?/g, "\n");
}

export const isReplay = (text: string) => parse(text)?.finalTick !== undefined;

export function freeId(name: string, takenIds: string[]): string {
  let id = name;
  for (let copy = 2; takenIds.includes(id); copy++) id = `${name}-${copy}`;
  return id;
}

/** The example under an id that is free, and saved. It runs, unless it has seats to wait for. */
export function readyToRun(text: string, name: string, takenIds: string[]): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const changes = { durable: undefined, running: !parse(text).seats, id: freeId(name, takenIds) };
  return Object.entries(changes).reduce(
    (json, [key, value]) =>
      applyEdits(json, modify(json, [key], value, { formattingOptions, getInsertionIndex: () => 1 })),
    text,
  );
}

// The server matches keys in any letter case and with any underscores.
const folded = (key: string) => key.toLowerCase().replaceAll("_", "");

function childOf(node: Node, step: string): Node | undefined {
  const value = node.type === "property" ? node.children?.[1] : node;
  if (value?.type === "array") return value.children?.[Number(step)];
  return value?.children?.find((property) => folded(property.children?.[0].value) === folded(step));
}

/** The field, such as `spawns[0].count`, or as much of the way to it as the text has. */
function spanOfField(text: string, field: string): Span | null {
  const root = parseTree(text);
  let node = root;
  for (const step of field.match(/[^.[\]"]+/g) ?? []) {
    const child = node && childOf(node, step);
    if (!child) break;
    node = child;
  }
  return node && node !== root ? { start: node.offset, end: node.offset + node.length } : null;
}

export function spanOfError(text: string, { message, details }: MusterError): Span | null {
  const place = /line (\d+),? column (\d+)/.exec(message);
  if (!place) return spanOfField(text, details[0]?.field ?? "");
  const linesBefore = text.split("\n").slice(0, Number(place[1]) - 1);
  const start = linesBefore.reduce((sum, line) => sum + line.length + 1, 0) + Math.max(Number(place[2]) - 1, 0);
  return { start, end: start + 1 };
}
