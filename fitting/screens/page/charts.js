// Charts, maps and loose shapes, in SVG.

const svg = (width, height, inner, style = "") =>
  `<svg width="${width}" height="${height}" style="display:block;flex:none;${style}">${inner}</svg>`;
const note = (x, y, text, anchor = "middle") =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="12" fill="${theme.muted}">${text}</text>`;
const stroke = (d, color, width = 1) => `<path d="${d}" fill="none" stroke="${color}" stroke-width="${width}"/>`;

function legend(colors) {
  const [width, height] = pick([10, 10], [12, 12], [14, 14], [24, 12], [38, 12], [18, 5]);
  const box = `width:${width}px;height:${height}px;border-radius:${pick(0, 0, 2, 99)}px;`;
  const near = whole(2, 9);
  const entry = (color) => div(flex(near), div(`${box}background:${color}`, "", 'data-face="swatch"') + span("", words(1)));
  return div(flex(14, "justify-content:center;flex-wrap:wrap;font-size:12px;margin:6px"), colors.map(entry).join(""));
}

function axes(width, height, slots, lying) {
  const [step, upright] = [pick(1, 5, 10, 20, 250), chance(0.5)];
  const level = (i) => {
    const y = height - 24 - (i * (height - 34)) / 5;
    return stroke(`M44 ${y}H${width}`, theme.line) + maybe(!lying, note(38, y + 4, i * step, "end"));
  };
  const slot = (i) => {
    const x = 44 + ((i + 0.5) * (width - 44)) / slots;
    const side = note(40, 14 + ((i + 0.5) * (height - 34)) / slots, words(1).slice(0, 5), "end");
    const foot = note(x, height - 6, lying ? i * step : words(1).slice(0, 4));
    return maybe(upright, stroke(`M${x} 10V${height - 24}`, theme.line)) + foot + maybe(lying, side);
  };
  return times(pick(1, 6, 6, 6), level) + times(slots, slot);
}

function bars(width, height, colors) {
  const [slots, lying, stacked] = [whole(3, 7), chance(0.3), chance(0.2)];
  const [along, reach] = lying ? [height - 34, width - 54] : [width - 44, height - 34];
  const [fill, round, varied] = [between(0.45, 0.88), pick(0, 0, 0, 4), chance(0.2)];
  const paint = `fill-opacity="${pick(1, 1, 1, 0.6, 0.25)}" stroke-width="${pick(0, 0, 1, 2)}" rx="${round}"`;
  const lanes = stacked ? 1 : colors.length;
  const [lane, tight] = [(along / slots) * fill / lanes, pick(1, 0.9, 0.85)];
  const slot = (i) => {
    let base = 0;
    return times(colors.length, (k) => {
      const length = (reach * between(0.1, 1)) / (stacked ? colors.length : 1);
      const at = ((i + (1 - fill) / 2) * along) / slots + (stacked ? 0 : k * lane);
      const [x, y, w, h] = lying ? [44 + base, 10 + at, length, lane * tight] : [44 + at, height - 24 - base - length, lane * tight, length];
      const color = varied ? vivid() : colors[k];
      base += stacked ? length : 0;
      return `<rect data-face="bar" x="${x}" y="${y}" width="${w}" height="${h}" fill="${color}" stroke="${color}" ${paint}/>`;
    });
  };
  return axes(width, height, slots, lying) + times(slots, slot);
}

function points(width, height, colors) {
  const [slots, joined, radius] = [whole(4, 9), chance(0.7), between(3, 8)];
  const [hollow, alpha, line] = [chance(0.25), pick(1, 1, 0.5), between(1, Math.min(3.5, radius * 0.7))];
  const series = (color) => {
    const spots = Array.from({ length: slots }, (_, i) =>
      [44 + ((i + (joined ? 0.5 : random())) * (width - 54)) / slots, between(16, height - 34)]);
    const dot = ([x, y]) => `<circle data-face="point" cx="${x}" cy="${y}" r="${radius}"
      fill="${hollow ? theme.surface : color}" fill-opacity="${alpha}" stroke="${color}" stroke-width="1.5"/>`;
    return maybe(joined, stroke(`M${spots.join("L")}`, color, line)) + maybe(!joined || chance(0.9), spots.map(dot).join(""));
  };
  return axes(width, height, slots, false) + colors.map(series).join("");
}

function pie(width, height, colors) {
  const [x, y, r] = [width / 2, height / 2, Math.min(width, height) / 2 - 6];
  const [hole, edge, alpha] = [pick(0, 0, between(0.4, 0.7)), pick(0, 1, 2), pick(1, 1, 0.55)];
  const shares = colors.map(() => between(0.4, 2) ** 2);
  const total = shares.reduce((a, b) => a + b);
  const at = (angle) => [x + r * Math.sin(angle), y - r * Math.cos(angle)];
  let angle = 0;
  const slice = (color, i) => {
    const [from, sweep] = [at(angle), (2 * Math.PI * shares[i]) / total];
    angle += sweep;
    return `<path d="M${x} ${y}L${from}A${r} ${r} 0 ${+(sweep > Math.PI)} 1 ${at(angle)}Z"
      fill="${color}" fill-opacity="${alpha}" stroke="${theme.surface}" stroke-width="${edge}"/>`;
  };
  return `<g data-face="slice" data-hole="${hole}">${colors.map(slice).join("")}</g>
    <circle cx="${x}" cy="${y}" r="${r * hole}" fill="${theme.surface}"/>`;
}

function chart(width) {
  const draw = pick(bars, bars, points, points, pie);
  const colors = Array.from({ length: draw === pie ? whole(3, 6) : whole(1, 3) }, () => vivid());
  const height = whole(150, 380);
  const parts = [svg(width, height, draw(width, height, colors)), maybe(0.85, legend(colors))];
  return div("", (chance(0.5) ? parts : parts.reverse()).join(""));
}

function map(width) {
  const height = whole(200, 380);
  const wander = (steps, stride) => `M${whole(0, width)} ${whole(0, height)}` +
    times(steps, () => `l${between(-stride, stride)} ${between(-stride, stride)}`);
  const land = hsl(between(30, 120), between(5, 35), theme.dark ? 22 : between(85, 95));
  const ground = times(5, () => `<path d="${wander(50, 45)}Z" fill="${land}" stroke="${land}" stroke-width="50" stroke-linejoin="round"/>`) +
    times(9, () => stroke(wander(pick(8, 60), pick(8, 14, 70)), pick("#fff", "#aaa", "#b9a", "#fc8"), pick(1, 1, 3)));
  const color = vivid();
  const marker = () => {
    const [x, y, size] = [whole(20, width - 90), whole(40, height - 10), between(0.8, 1.6)];
    const pin = `<g transform="translate(${x} ${y}) scale(${size} ${size * between(0.95, 1.25)})">
      <path data-face="pin" d="M0 0C-3-7-9-11-9-17a9 9 0 0 1 18 0C9-11 3-7 0 0" fill="${pick(color, vivid())}" stroke="#0005"/>
      <circle cy="-17" r="${between(2.5, 4.5)}" fill="${pick("#fff", "#fff", "#0007")}"/></g>`;
    const disc = `<circle data-face="point" cx="${x}" cy="${y}" r="${size * whole(5, 12)}" fill="${color}"
      fill-opacity="${pick(0.2, 0.5, 1)}" stroke="${pick(color, color, "#fff")}" stroke-width="${whole(1, 3)}"/>`;
    return pick(pin, pin, disc) + maybe(0.5, note(x + 24, y - 10, words(1), "start"));
  };
  return svg(width, height, ground + times(whole(3, 7), marker), `background:${hsl(200, 45, theme.dark ? 12 : 78)}`);
}

// Shapes and characters as in a game or a diagram, which are neither controls nor chart marks.
function scatter(width) {
  const thing = (i) => {
    const r = between(7, 30);
    const [x, y] = [((i % 5) + 0.5) * (width / 5) + between(-9, 9), 40 + 75 * Math.floor(i / 5) + between(-9, 9)];
    const color = pick(vivid(), vivid(), "red", "blue", "yellow", "lime", "aqua", "magenta", theme.ink);
    const paint = `data-face="shape" fill="${color}" stroke="${pick("none", theme.ink)}"`;
    return maybe(0.75, pick(
      `<circle cx="${x}" cy="${y}" r="${r}" ${paint}/>`,
      `<rect x="${x - r}" y="${y - r}" width="${2 * r}" height="${2 * r * pick(1, 1, 0.6)}" ${paint}/>`,
      `<path d="M${x} ${y - r}l${r} ${2 * r}h${-2 * r}z" ${paint}/>`,
      `<text x="${x}" y="${y + r / 2}" font-size="${r * 1.7}" fill="${color}">${pick(..."ABEGHKMRSTWZabdefghkmnpqrsuy23456789")}</text>`,
    ));
  };
  return svg(width, 160, times(10, thing));
}
