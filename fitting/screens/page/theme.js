// A look made up afresh for each page, so that no one kit's habits are learned.

let theme;
function newTheme(dark) {
  const [tone, tint] = [hue(), pick(0, 0, 8, 20, 35)];
  const grey = (light) => hsl(tone, tint, light);
  // `step` goes from the surface's lightness (0) to the ink's (100).
  const base = dark ? between(3, 24) : pick(100, 100, 100, 98, 95);
  const shade = (step) => grey(base + (((dark ? 100 : 0) - base) * step) / 100);
  const accentHue = hue();
  const size = pick(12, 13, 14, 14, 14, 15, 16, 16, 16, 18);
  const fonts = ["Inter", "Roboto", "Open Sans", "Lato", "Poppins", "Nunito", "Source Sans 3", "Noto Sans", "IBM Plex Sans",
    "Montserrat", "Liberation Sans", "Liberation Sans"];
  const rare = ["DejaVu Sans", "Liberation Serif", "Liberation Mono", "Nimbus Sans Narrow"];
  theme = {
    dark, shade, size, accentHue,
    font: pick(...(chance(0.85) ? fonts : rare)),
    surface: shade(0),
    page: pick(shade(0), shade(0), grey(base - between(2, 7))),
    ink: shade(between(72, 100)),
    muted: shade(between(35, 62)),
    line: shade(pick(7, 10, 13, 18, 25)),
    border: shade(pick(10, 14, 18, 22, 30, 45, 60)),
    accent: chance(0.08) ? shade(85) : hsl(accentHue, between(55, 100), between(38, 58) + 10 * dark - glare(accentHue)),
    wash: hsl(accentHue, 80, 55, between(0.08, 0.25)),
    radius: pick(0, 2, 3, 4, 4, 6, 6, 8, 12),
    height: Math.round(size * between(1.6, 3.1)),
    icon: Math.round(size * between(0.95, 1.6)),
    gap: whole(6, 18),
  };
}

// Yellows, greens and cyans are darkened, as designers do so that white shows on them.
const glare = (h) => (h > 45 && h < 190 ? between(6, 16) : 0);
const solid = (h = hue()) => pick(theme.accent, theme.accent, hsl(h, between(50, 95), between(36, 58) - glare(h)));
const shadow = () => `box-shadow:0 ${whole(0, 3)}px ${whole(2, 10)}px #000${pick(2, 3, 5)};`;
const flex = (gap, more = "") => `display:flex;align-items:center;gap:${gap}px;${more};`;
const div = (style, inner = "", tags = "") => `<div ${tags} style="${style}">${inner}</div>`;
const span = (style, inner = "", tags = "") => `<span ${tags} style="${style}">${inner}</span>`;
const flags = (state) => Object.keys(state).filter((k) => state[k]).map((k) => ` data-${k}`).join("");
const faded = (state) => (state.disabled ? `opacity:${between(0.35, 0.65)};` : "");
