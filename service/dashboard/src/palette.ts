// The first seven team colours are Okabe and Ito's, lightened for a dark ground: colour-blind people can tell them apart.
const teamColours = [
  0x56b4f9, 0xffa51f, 0x19c79a, 0xf0e442, 0xe08cbb, 0x4f74ff, 0xe8601c, 0xeeeeee, 0xb59cff, 0x9bd96b, 0x8ce6e6,
  0xc49a6c, 0xff9aa2, 0x2f9aa8, 0xa8a838, 0x9aa3b5,
];

export const teamCount = 16;

export function teamColour(team: number): number {
  return teamColours[team % teamColours.length];
}

export function teamCss(team: number): string {
  return `#${teamColour(team).toString(16).padStart(6, "0")}`;
}
