// Seeded chance.

let seed = 1;
function random() {
  seed = (seed + 0x6d2b79f5) | 0;
  let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
}
const between = (low, high) => low + random() * (high - low);
const whole = (low, high) => Math.floor(between(low, high + 1));
const chance = (share) => random() < share;
const pick = (...options) => options[whole(0, options.length - 1)];
const maybe = (share, text) => (chance(share) ? text : "");
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");
const several = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const each = (items, make) => items.map(make).join("");

// Options come as [option, weight].
function weighted(options) {
  let draw = between(0, options.reduce((sum, [, weight]) => sum + weight, 0));
  return options.find(([, weight]) => (draw -= weight) <= 0)[0];
}

const hsl = (h, s, l, a = 1) => `hsl(${h} ${s}% ${l}% / ${a})`;
const hue = () => pick(between(195, 250), between(0, 360), between(0, 360));
const vivid = (alpha = 1) => hsl(between(0, 360), between(45, 100), between(35, 60), alpha);
