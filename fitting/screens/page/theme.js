// A look made up afresh for each screen, so that no one kit's habits are learned.

// `make` holds the makers of the screen's kit, if it has one.
let theme, make, kit;

// Yellows, greens and cyans are darkened, as designers do so that white shows on them.
const glare = (h) => (h > 45 && h < 190 ? between(9, 18) : 0);

function palette(dark, accentHue = hue()) {
  const [tone, tint] = pick([0, 0], [0, 0], [between(205, 240), between(8, 35)], [hue(), pick(5, 10, 20)]);
  const grey = (light) => hsl(tone, tint, light);
  // `step` goes from the surface's lightness (0) to the ink's (100).
  const base = dark ? between(3, 22) : pick(100, 100, 100, 98, 95);
  const shade = (step) => grey(base + (((dark ? 100 : 0) - base) * step) / 100);
  const accent = hsl(accentHue, between(55, 100), between(40, 54) + (glare(accentHue) ? 3 : 12) * dark - glare(accentHue));
  return {
    dark, shade, accent, accentHue,
    surface: shade(0),
    page: pick(shade(0), shade(0), grey(base - between(2, 7))),
    ink: shade(between(75, 100)),
    muted: shade(between(42, 64)),
    line: shade(pick(9, 11, 13, 18, 25)),
    border: shade(pick(14, 18, 22, 30, 45, 60)),
    wash: hsl(accentHue, 80, 55, between(0.12, 0.28)),
    error: dark ? "#f66" : pick("#d33", "#c00", "#e53e5e"),
    link: `color:${accent};${maybe(0.25, "text-decoration:underline;")}`,
  };
}

function newTheme(dark, size = pick(11, 12, 13, 14, 14, 14, 15, 16, 16, 16, 18)) {
  const font = pick(...(chance(0.86) ? FONTS.plain : FONTS.rare));
  return {
    ...palette(dark), size, font,
    titleFont: chance(0.8) ? font : pick(...FONTS.rare),
    titleWeight: pick(400, 700, 700, 700),
    radius: pick(0, 2, 3, 4, 4, 6, 6, 8, 12),
    height: Math.round(size * between(1.8, 3)),
    icon: Math.round(size * between(1, 1.55)),
    gap: whole(6, 18),
    glyphs: pick(...GLYPHS.plain),
    colourGlyphs: pick(...GLYPHS.colour),
  };
}

// Draw with a part of the theme changed.
function within(changes, draw) {
  const outer = [theme, make];
  [theme, make] = [{ ...theme, ...changes }, plain];
  const html = draw();
  [theme, make] = outer;
  return html;
}
const inDark = (draw) => within(palette(true, theme.accentHue), draw);
const lettering = () => `color:${theme.ink};font:${theme.size}px/1.4 '${theme.font}';`;

const solid = (h = hue()) => pick(theme.accent, theme.accent, hsl(h, between(50, 95), between(40, 54) + 8 * theme.dark - glare(h)));
const shadow = () => `box-shadow:0 ${whole(0, 3)}px ${whole(2, 10)}px #000${pick(3, 4, 5)};`;
const rule = (side = "bottom") => `border-${side}:1px solid ${theme.line};`;
const outline = () => `border:1px solid ${theme.line};`;
const sheet = () => `background:${theme.dark ? theme.shade(6) : theme.surface};border-radius:${theme.radius}px;${pick(outline(), outline(), shadow())}`;
const faded = (state) => (state.disabled ? `opacity:${between(0.35, 0.6)};` : "");
