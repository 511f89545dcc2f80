// How each layer looks. A layer gives `reach`, the half size of a sprite in metres, and `paint`, its premultiplied
// colour at a point in metres from its centre.
import { spritesPerRow, texelsPerSprite } from "./sprites.js";

export const layerNames = [
  "ground",
  "relief",
  "cells",
  "shapes",
  "stains",
  "density",
  "agents",
  "projectiles",
  "effects",
] as const;
export type LayerName = (typeof layerNames)[number];

const shared = (direction: "in" | "out") => `#version 300 es
precision highp float;
uniform float metresPerPixel;
flat ${direction} vec3 colour;
flat ${direction} float radius, value, variant, height, phase;
${direction} vec2 point;
`;

// Sprites come from a texture, since instancing is many times slower where WebGL runs in software.
const vertex = (reach: string, phaseIsFacing: boolean) => `${shared("out")}
uniform highp sampler2D sprites;
uniform vec4 view;
uniform float blend, leastRadiusPixels;
const vec2 corners[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));
void main() {
  int index = gl_VertexID / 6;
  ivec2 texel = ivec2(index % ${spritesPerRow} * ${texelsPerSprite}, index / ${spritesPerRow});
  vec4 look = texelFetch(sprites, texel, 0);
  vec4 from = texelFetch(sprites, texel + ivec2(1, 0), 0), to = texelFetch(sprites, texel + ivec2(2, 0), 0);
  if (${phaseIsFacing}) from.w += round((to.w - from.w) / radians(360.)) * radians(360.); // The shorter way round.
  vec4 pose = mix(from, to, blend);
  colour = vec3((ivec3(look.y) >> ivec3(16, 8, 0)) & 255) / 255.;
  radius = max(look.x, leastRadiusPixels * metresPerPixel);
  value = look.z;
  variant = look.w;
  height = max(pose.z, 0.);
  phase = pose.w;
  point = corners[gl_VertexID % 6] * vec2(${reach});
  gl_Position = vec4((pose.xy + point - view.xy) / (view.zw - view.xy) * 2. - 1., 0, 1);
}`;

const fragment = (paint: string) => `${shared("in")}
uniform sampler2D picture;
out vec4 result;
float inside(float gap) { return clamp(.5 - gap / metresPerPixel, 0., 1.); }
vec4 over(vec4 below, vec3 tint, float cover) { return mix(below, vec4(tint, 1), cover); }
vec2 turned(vec2 p, float angle) { return mat2(cos(angle), -sin(angle), sin(angle), cos(angle)) * p; }
float box(vec2 p, vec2 reach) { vec2 d = abs(p) - reach; return length(max(d, 0.)) + min(max(d.x, d.y), 0.); }
vec4 paint() {${paint}}
void main() { result = paint(); }`;

const layer = (leastRadiusPixels: number, reach: string, paint: string, { phaseIsFacing = false } = {}) => ({
  leastRadiusPixels,
  sources: [vertex(reach, phaseIsFacing), fragment(paint)],
});

export const terrainVariant = { ground: 0, obstacle: 1, pit: 3 };

// `radius` and `value` are the half width and half height. A round shape's variant is one higher.
const terrain = `
  if (variant == 0.) {
    vec2 reach = vec2(radius, value);
    float spacing = pow(10., ceil(log(metresPerPixel * 14.) / log(10.)));
    vec2 toLine = abs(fract((point + reach) / spacing + .5) - .5) * spacing;
    vec3 ground = (vec3(27, 34, 44) - 5. * dot(point / reach, point / reach)) / 255.;
    ground += .022 * inside(min(toLine.x, toLine.y) - .4 * metresPerPixel);
    float edge = box(point, reach);
    return over(vec4(0), mix(vec3(.2, .25, .32), ground, inside(edge + metresPerPixel)), inside(edge));
  }
  bool isRound = mod(variant, 2.) == 0.;
  float gap = isRound ? length(point) - radius : box(point, vec2(radius, value));
  if (variant >= 3.) {
    vec3 depth = mix(vec3(.01, .005, .015), vec3(.4, .13, .16), exp(gap * 5. / min(radius, value)));
    return over(vec4(0), depth, inside(gap));
  }
  vec2 shaded = point - vec2(.4, -.5);
  float shadow = isRound ? length(shaded) - radius : box(shaded, vec2(radius, value));
  float hatch = step(.5, fract((point.x + point.y) / max(1.2, 8. * metresPerPixel)));
  vec3 stone = mix(vec3(.42, .47, .55), vec3(.24, .28, .34) + .018 * hatch, inside(gap + 1.5 * metresPerPixel));
  return over(vec4(0, 0, 0, .45 * (1. - smoothstep(-.6, .6, shadow))), stone, inside(gap));`;

const picturePlace = "vec2 place = point / vec2(radius, value) * vec2(.5, -.5) + .5;";

// A contour line runs at each tenth of the range of heights.
const relief = `${picturePlace}
  vec4 ground = texture(picture, place);
  float level = ground.a * 10.;
  float contour = clamp(1. - abs(fract(level) - .5) / max(fwidth(level), 1e-4), 0., 1.);
  return vec4(ground.rgb * (1. + .3 * contour), 1);`;

// The filter is linear, so that a far map does not flicker. Near, it blends only across the pixel at a cell's edge.
const cells = `${picturePlace}
  vec2 size = vec2(textureSize(picture, 0)), cell = place * size, edge = round(cell);
  vec2 sharp = edge + clamp((cell - edge) / min(fwidth(cell), 1.), -.5, .5);
  return textureGrad(picture, sharp / size, dFdx(place), dFdy(place));`;

const stain = `
  float gap = length(point) / radius + .12 * sin(point.x * 2.3 + value) * sin(point.y * 2.9 + value * 2.);
  return vec4(colour, 1) * .17 * (1. - smoothstep(.3, .88, gap)) * (1. - clamp(phase, 0., 1.));`;

export const agentVariant = { ranged: 1, building: 2, selected: 4 };

// A drop that points where the agent faces. It drains from the front as health is lost; a ranged one is hollow.
// A building is a block, which never turns.
const agent = `
  float size = radius * (1. + min(height * .2, .8));
  bool isBuilding = mod(variant, 4.) == 2.;
  vec2 p = turned(point, isBuilding ? radians(90.) : phase);
  float nose = max(dot(vec2(p.x, abs(p.y)), vec2(.64, .768)) - size * .9, size * .576 - p.x);
  float gap = isBuilding ? box(p, vec2(size * .7)) - size * .22 : min(length(p) - size * .9, nose);
  float detail = smoothstep(2.5, 5., size / metresPerPixel);
  float drained = inside(size * (2.31 * value - .9) - p.x) * inside(gap + size * .16);
  vec3 body = colour * mix(.55 + .45 * value, 1. - .7 * drained, detail);
  if (mod(variant, 2.) == 1.) body = mix(body, vec3(.06, .08, .11), inside(length(p) - size * .42));
  vec4 below = vec4(0, 0, 0, .5 * detail * (1. - smoothstep(0., size * .3, gap)));
  float ring = inside(abs(length(p) - size * 1.5) - .6 * metresPerPixel) * step(4., variant);
  below = over(below, mix(colour, vec3(1), .75), ring * mix(.6, 1., detail));
  return over(below, body, inside(gap));`;

const projectile = `
  vec2 p = turned(point, phase) / (radius * (1. + min(height * .08, .6)));
  float streak = (1. - smoothstep(0., .5, length(vec2(p.x - clamp(p.x, -5., 0.), p.y)))) * clamp(1. + p.x / 5., 0., 1.);
  return vec4(mix(colour, vec3(1), streak * .8) * streak, streak * .4);`;

// By subTypeIndex: a spark, a death, a blast, and for all others an aura. With no alpha, they add light.
const effect = `
  float gap = length(point) / radius, angle = atan(point.y, point.x) + value;
  float age = clamp(phase, 0., 1.), spread = 1. - (1. - age) * (1. - age) * .75;
  float light;
  if (variant == 0.) light = (1. - smoothstep(0., spread * (.7 + .3 * sin(angle * 5.)), gap)) * 1.6 * (1. - age);
  else if (variant == 1.) light = (1. - smoothstep(0., .14, abs(gap - spread * .85))) * .5 * (1. - age) * (1. - age);
  else if (variant == 2.) light = (pow(gap / spread, 4.) * .8 + 1.2 * exp(-gap * 3.)) *
    (1. - smoothstep(spread * .92, spread, gap)) * (1. - age);
  else light = .2 * gap * gap * step(gap, .92) +
    (1. - smoothstep(0., .07, abs(gap - .92))) * (.45 + .25 * sin(angle * 6. + phase * 3.));
  return vec4(colour * light, 0);`;

export const layerLooks: Record<LayerName, ReturnType<typeof layer>> = {
  ground: layer(0, "vec2(radius, value) + metresPerPixel", terrain),
  relief: layer(0, "radius, value", relief),
  cells: layer(0, "radius, value", cells),
  shapes: layer(0, "vec2(radius, value) + 1.2 + metresPerPixel", terrain),
  stains: layer(2, "radius", stain),
  density: layer(0, "radius, value", "return vec4(colour, 1) * variant;"),
  agents: layer(2.2, "radius * (1. + min(height * .2, .8)) * 1.55 + metresPerPixel", agent, { phaseIsFacing: true }),
  projectiles: layer(1.6, "radius * 8.", projectile, { phaseIsFacing: true }),
  effects: layer(3, "radius", effect),
};
