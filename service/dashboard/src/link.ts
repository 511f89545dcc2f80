// The part of the address that says what is open: #world=demo&tick=400.
export interface Link {
  world: string | null;
  tick: number | null;
}

export function readLink(): Link {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const tick = parameters.get("tick") ?? "";
  return { world: parameters.get("world") || null, tick: /^\d+$/.test(tick) ? Number(tick) : null };
}

export function linkTo(world: string, tick: number | null = null): string {
  return `#${new URLSearchParams(tick === null ? { world } : { world, tick: String(tick) })}`;
}
