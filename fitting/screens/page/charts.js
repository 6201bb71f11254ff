// Charts and maps, in SVG.

const svg = (width, height, inner, style = "") =>
  `<svg width="${width}" height="${height}" style="display:block;flex:none;${style}">${inner}</svg>`;
const note = (x, y, text, anchor = "middle") =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}" font-size="${Math.min(13, theme.size - 2)}" fill="${theme.muted}">${text}</text>`;
const stroke = (d, color, width = 1) => `<path d="${d}" fill="none" stroke="${color}" stroke-width="${width}"/>`;

function legend(colors) {
  const [width, height] = pick([10, 10], [12, 12], [14, 14], [24, 12], [38, 12], [18, 5]);
  const box = `width:${width}px;height:${height}px;border-radius:${pick(0, 0, 2, 99)}px;`;
  const near = whole(2, 9);
  const entry = (color) => line(near, div(`${box}background:${color}`, "", part("swatch")) + label(pick(place, city)()), "", role("text"));
  return line(14, each(colors, entry), "justify-content:center;flex-wrap:wrap;font-size:12px;margin:6px auto;width:fit-content", role("legend"));
}

function axes(width, height, slots, lying) {
  const [step, upright] = [pick(1, 5, 10, 20, 250), chance(0.5)];
  const names = pick(MONTHS, MONTHS, [...DAYS, ...DAYS], [..."ABCDEFGHIJ"], several(9, (i) => 2016 + i), several(9, (i) => `Q${i + 1}`));
  const level = (i) => {
    const y = height - 24 - (i * (height - 34)) / 5;
    return stroke(`M44 ${y}H${width}`, theme.line) + maybe(!lying, note(38, y + 4, i * step, "end"));
  };
  const slot = (i) => {
    const x = 44 + ((i + 0.5) * (width - 44)) / slots;
    const side = note(40, 14 + ((i + 0.5) * (height - 34)) / slots, names[i], "end");
    const foot = note(x, height - 6, lying ? i * step : names[i]);
    return maybe(upright, stroke(`M${x} 10V${height - 24}`, theme.line)) + foot + maybe(lying, side);
  };
  return times(pick(1, 6, 6, 6), level) + times(slots, slot);
}

function bars(width, height, colors) {
  const [slots, lying, stacked] = [whole(3, Math.min(7, width / 55)), chance(0.3), chance(0.2)];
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
      return `<rect data-part="bar" x="${x}" y="${y}" width="${w}" height="${h}" fill="${color}" stroke="${color}" ${paint}/>`;
    });
  };
  return axes(width, height, slots, lying) + times(slots, slot);
}

function points(width, height, colors) {
  const [slots, joined, radius] = [whole(4, Math.min(9, width / 50)), chance(0.7), between(3, 8)];
  const [hollow, alpha, line] = [chance(0.25), pick(1, 1, 0.5), between(1, Math.min(3.5, radius * 0.7))];
  const series = (color) => {
    const spots = Array.from({ length: slots }, (_, i) =>
      [44 + ((i + (joined ? 0.5 : random())) * (width - 54)) / slots, between(16, height - 34)]);
    const dot = ([x, y]) => `<circle data-part="point" cx="${x}" cy="${y}" r="${radius}"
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
  let angle = 0;
  const slice = (color, i) => {
    const [from, sweep] = [angle, (2 * Math.PI * shares[i]) / total];
    angle += sweep;
    const arc = (radius) => several(49, (k) => from + (sweep * k) / 48).map((a) => [x + radius * Math.sin(a), y - radius * Math.cos(a)]);
    return `<polygon ${part("slice")} points="${[...arc(r), ...arc(r * hole).reverse()]}"
      fill="${color}" fill-opacity="${alpha}" stroke="${theme.surface}" stroke-width="${edge}"/>`;
  };
  return each(colors, slice);
}

function chart(width, height = whole(150, 300)) {
  const draw = pick(bars, bars, points, points, pie);
  const colors = several(draw === pie ? whole(3, 6) : whole(1, 3), () => vivid());
  const parts = [svg(width, height, draw(width, height, colors)), maybe(0.8, legend(colors))];
  return div("", maybe(0.3, title(1, topic(), "text-align:center")) + (chance(0.6) ? parts : parts.reverse()).join(""), role("chart"));
}

function map(width, height = whole(200, 380)) {
  const wander = (steps, stride) => `M${whole(0, width)} ${whole(0, height)}` +
    times(steps, () => `l${between(-stride, stride)} ${between(-stride, stride)}`);
  const land = hsl(between(30, 120), between(5, 35), theme.dark ? 22 : between(85, 95));
  const ground = times(5, () => `<path d="${wander(50, 45)}Z" fill="${land}" stroke="${land}" stroke-width="50" stroke-linejoin="round"/>`) +
    times(9, () => stroke(wander(pick(8, 60), pick(8, 14, 70)), pick("#fff", "#aaa", "#b9a", "#fc8"), pick(1, 1, 3)));
  const color = vivid();
  const count = whole(3, 7);
  const marker = (i) => {
    const [x, y, size] = [whole(20, width - 90), 40 + ((i + random() / 2) * (height - 50)) / count, between(0.8, 1.6)];
    const pin = `<g transform="translate(${x} ${y}) scale(${size} ${size * between(0.95, 1.25)})">
      <path data-part="pin" d="M0 0C-3-7-9-11-9-17a9 9 0 0 1 18 0C9-11 3-7 0 0" fill="${pick(color, vivid())}" stroke="#0005"/>
      <circle cy="-17" r="${between(2.5, 4.5)}" fill="${pick("#fff", "#fff", "#0007")}"/></g>`;
    const disc = `<circle data-part="point" cx="${x}" cy="${y}" r="${size * whole(5, 12)}" fill="${color}"
      fill-opacity="${pick(0.2, 0.5, 1)}" stroke="${pick(color, color, "#fff")}" stroke-width="${whole(1, 3)}"/>`;
    return pick(pin, pin, disc) + maybe(0.5, note(x + 24, y - 10, city(), "start"));
  };
  return svg(width, height, ground + times(count, marker), `background:${hsl(200, 45, theme.dark ? 12 : 78)}`);
}
