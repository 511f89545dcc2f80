// The part of the address that says what is open: #world=demo&seat=red&epoch=1&tick=400. An invitation has a `token` too.
export interface Link {
  world: string | null;
  /** The seat that the server's owner plays. */
  seat: string | null;
  epoch: number | null;
  tick: number | null;
}

const parameters = () => new URLSearchParams(location.hash.slice(1));

export function readLink(): Link {
  const text = (key: string) => parameters().get(key) || null;
  const number = (key: string) => (/^\d+$/.test(text(key) ?? "") ? Number(text(key)) : null);
  return { world: text("world"), seat: text("seat"), epoch: number("epoch"), tick: number("tick") };
}

export function linkTo(world: string, more: Partial<Link & { token: string }> = {}): string {
  const given = Object.entries({ world, ...more }).filter(([, value]) => value != null);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/** Takes an invitation's token out of the address, so that a link which is copied from there gives nobody a seat. */
export function takeLinkedToken(): string | null {
  const rest = parameters();
  const token = rest.get("token");
  rest.delete("token");
  if (token) history.replaceState(null, "", `#${rest}`);
  return token;
}

/** A fork's description starts with where it came from. */
export const lineage = /^Fork of ([a-z0-9-]+) at tick (\d+) of battle (\d+)\. ?/;
