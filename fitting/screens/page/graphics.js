// Icons and photographs. GLYPHS, PHOTOS and FONTS come from materials.py.

const square = (side) => `width:${side}px;height:${side}px;flex:none;`;
const sized = (svg, size, style = "") => svg.replace("<svg", `<svg ${part("icon")} style="${square(Math.round(size))}display:block;${style}"`);

// From the theme's pack, if that has the meaning.
function icon(meaning, size = theme.icon, style = "") {
  meaning ??= chance(0.45) ? pick(...Object.keys(theme.glyphs)) : "any";
  const pack = theme.glyphs[meaning] ? theme.glyphs : pick(...GLYPHS.plain.filter((other) => other[meaning]));
  return sized(pick(...pack[meaning]), size, style);
}
const colourIcon = (size = theme.icon) => sized(pick(...theme.colourGlyphs), size);
const pressable = (inner, style = "", state = {}) => line(0, inner, `${CENTRED}flex:none;padding:3px;${style};${faded(state)}`, faced("button", state));
const iconButton = (meaning, size = theme.icon, style = "") => pressable(icon(meaning, size), style);
const roundButton = (meaning, side, style = `background:${theme.accent};color:#fff`) =>
  iconButton(meaning, side * 0.46, `${square(side)}border-radius:50%;${style}`);

// A glyph on a coloured tile, which together are one icon.
function appIcon(side, radius = "23%") {
  const [ground, glyph] = pick(
    [vivid(), icon(null, side * 0.62)], [vivid(), icon(null, side * 0.62)], [`linear-gradient(${vivid()},${vivid()})`, icon(null, side * 0.6)],
    ["#fff", sized(pick(...GLYPHS.logos), side * 0.66)], [pick("#fff", "#222", vivid()), colourIcon(side * 0.72)]);
  const edge = maybe(ground === "#fff", "box-shadow:0 0 0 1px #0002");
  return line(0, glyph, `${CENTRED}${square(side)}border-radius:${radius};color:#fff;background:${ground};${edge}`, part("icon"));
}

const photo = () => `url(${pick(...PHOTOS.crops)}) center/cover`;
const gradient = () => `linear-gradient(${whole(0, 360)}deg,${hsl(hue(), 65, between(15, 45))},${hsl(hue(), 65, between(20, 50))})`;
// Dark enough for white writing.
const wallpaper = (veil = `#000${whole(3, 7)}`) =>
  chance(0.7) ? `linear-gradient(${veil},${veil}),url(${pick(...PHOTOS.whole)}) ${whole(0, 100)}% center/cover` : gradient();

function picture(style) {
  const cutOut = `url('data:image/svg+xml,${encodeURIComponent(pick(...theme.colourGlyphs))}') center/auto 70% no-repeat ${hsl(hue(), 30, 88)}`;
  return div(`flex:none;background:${chance(0.88) ? photo() : cutOut};${style}`, "", part("picture"));
}

function avatar(side = whole(28, 48), kind = pick("photo", "photo", "photo", "initials", "glyph")) {
  const disc = `${CENTRED}${square(side)}border-radius:50%;color:#fff;`;
  if (kind === "photo") return div(`${disc}background:${photo()}`, "", part("picture"));
  if (kind === "glyph") return line(0, icon("person", side * 0.6), `${disc}background:${pick(vivid(), "#999")}`, part("icon"));
  const initials = label(firstName()[0] + maybe(0.6, lastName()[0]), `font-size:${Math.max(10, side * 0.4)}px`);
  return line(0, initials, `${disc}background:${vivid()}`, part("picture"));
}

function stars(size = theme.size) {
  const lit = whole(2, 5);
  const star = (i) => `<svg viewBox="0 0 24 24"><path d="M12 1l3.2 7.3 7.8.7-5.9 5.2 1.7 7.8-6.8-4-6.8 4 1.7-7.8L1 9l7.8-.7z"
    fill="${i < lit ? "#f5a623" : theme.shade(25)}"/></svg>`;
  return line(1, times(5, (i) => sized(star(i), size)));
}
