// Seeded chance, and the words, glyphs and colours that pages are filled with.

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

const WORDS = `save cancel delete edit new add open close next back apply send reset view all more
account profile order report project team user file name email address city date time status price
total amount type search filter settings help home inbox billing plan review item list page group
message photo video music travel weekly monthly daily public private active draft pending ready
the of and to in for with your you is on by at this from not or if it we a I no yes ok go up
quality quick jump zone extra key history library payment security language country window global
important notification subscription download password Olivia Jack Wei Maria Quinn Zoe`.split(/\s+/);
const FOREIGN = ["Сохранить", "Отмена", "Настройки", "Αποθήκευση", "حفظ الملف", "שמור", "设置", "保存文件"];

const capital = (text) => text[0].toUpperCase() + text.slice(1);
function words(low, high = low) {
  if (chance(0.02)) return pick(...FOREIGN);
  const text = times(whole(low, high), () => pick(...WORDS) + " ").trim();
  return chance(0.9) ? capital(text) : text;
}
function figure() {
  const n = whole(1, pick(9, 99, 9999));
  const clock = `${whole(1, 23)}:${whole(10, 59)}`;
  const code = `${pick("ID", "#", "No. ", "B-", "v")}${n}`;
  return pick(n, n, `$${n}.${whole(10, 99)}`, `${n}%`, clock, code, `${whole(1, 28)} Oct 2021`);
}
const value = () => (chance(0.7) ? words(1, 2) : figure());

const hsl = (h, s, l, a = 1) => `hsl(${h} ${s}% ${l}% / ${a})`;
const hue = () => pick(between(195, 250), between(0, 360), between(0, 360));
const vivid = (alpha = 1) => hsl(between(0, 360), between(45, 100), between(35, 65), alpha);

// GLYPHS, set by pages.py, holds SVGs by meaning.
function icon(meaning, size = theme.icon, style = "") {
  const common = pick("close", "plus", "minus", "dots", "search", "trash", "chevron right", "menu");
  const any = chance(0.2) ? common : pick(...Object.keys(GLYPHS));
  const svg = pick(...(GLYPHS[meaning || any] || GLYPHS.other));
  const box = `width:${size}px;height:${size}px;flex:none;vertical-align:middle;${style}`;
  return svg.replace("<svg", `<svg data-ink="icon" style="${box}"`);
}

// Blotches that stand in for a photograph.
function photo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 120 });
  const pen = canvas.getContext("2d");
  const [tone, spread] = [between(0, 360), between(20, 200)];
  for (let i = 0, count = pick(8, 60, 300); i < count; i++) {
    const reach = 400 / (1 + i) ** 0.75;
    pen.fillStyle = hsl(tone + between(0, spread), between(5, 70), between(8, 75), i ? 0.7 : 1);
    pen.beginPath();
    pen.ellipse(whole(0, 160), whole(0, 120), reach, reach * between(0.3, 1), random() * 3, 0, 7);
    pen.fill();
  }
  return `url(${canvas.toDataURL("image/jpeg")}) center/cover`;
}
