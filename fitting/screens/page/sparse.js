// Small screens with a few things on a blank ground, and boards of shapes and characters.

const PURE = listed("red, blue, green, yellow, orange, purple, magenta, aqua, lime, black, grey, pink, brown, olive, navy");

// Cells of a loose grid, shuffled, as [x, y] of their top left.
function spots(width, height, cellWidth, cellHeight) {
  const [across, down] = [fitting(width, cellWidth), fitting(height, cellHeight)];
  const at = (i, cells, room, cell) => (i * room) / cells + random() * Math.max(0, room / cells - cell);
  const all = several(across * down, (i) => [at(i % across, across, width, cellWidth), at(Math.floor(i / across), down, height, cellHeight), random()]);
  return all.sort((a, b) => a[2] - b[2]);
}

function shape(x, y, r, colour) {
  const corners = (length, radius, turn = 0) => several(length, (i) =>
    [x + radius(i) * Math.sin(turn + (2 * Math.PI * i) / length), y - radius(i) * Math.cos(turn + (2 * Math.PI * i) / length)]);
  const [squash, edge] = [between(0.4, 0.8), Math.min(r / 3, pick(1, 2, 3, 6))];
  const form = pick(`circle cx="${x}" cy="${y}" r="${r}"`, `circle cx="${x}" cy="${y}" r="${r}"`, `circle cx="${x}" cy="${y}" r="${r}"`,
    `rect x="${x - r}" y="${y - r}" width="${2 * r}" height="${2 * r}"`, `rect x="${x - r}" y="${y - r}" width="${2 * r}" height="${2 * r}"`,
    `rect x="${x - r}" y="${y - r * squash}" width="${2 * r}" height="${2 * r * squash}"`, `rect x="${x - r * squash}" y="${y - r}" width="${2 * r * squash}" height="${2 * r}"`,
    `ellipse cx="${x}" cy="${y}" rx="${r}" ry="${r * squash}"`, `polygon points="${x},${y - r} ${x + r},${y + r} ${x - r},${y + r}"`,
    `polygon points="${corners(3, () => r, pick(0, 0, random() * 6))}"`, `polygon points="${corners(whole(4, 8), () => r)}"`,
    `polygon points="${corners(10, (i) => (i % 2 ? r * 0.42 : r))}"`);
  const paint = weighted([[`fill="${colour}"`, 6], [`fill="${colour}" stroke="${theme.ink}"`, 2], [`fill="none" stroke="${colour}"`, 1.5], [`fill="#fff" stroke="${theme.muted}"`, 0.6]]);
  return `<${form} ${paint} stroke-width="${edge}" stroke-linejoin="round" ${part("shape")}/>`;
}

function character(x, y, r, colour) {
  const glyph = pick(..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz01234567890123456789");
  const sizePx = Math.max(10, Math.min(100, r * 1.8));
  return `<text x="${x}" y="${y + sizePx / 3}" text-anchor="middle" font-size="${sizePx}" font-weight="${pick(400, 400, 700)}" fill="${colour}"
    ${role(/\d/.test(glyph) ? "digit" : "letter")}>${glyph}</text>`;
}

function gameBoard(width, height) {
  const [task, submit] = [chance(0.3), chance(0.25)];
  const room = height - 44 * task - 36 * submit;
  const largest = Math.min(pick(10, 14, 20, 30, 30, 45, 60, 90), width / 5, room / 4);
  const [lettered, isPure] = [pick(0, 0, 0.4, 0.6, 0.8, 1), chance(0.6)];
  const shown = PURE.filter((name) => !(theme.dark && /black|navy|blue|purple/.test(name)));
  const colour = () => (isPure ? pick(...shown) : vivid());
  const thing = ([left, top]) => {
    const [x, y, r] = [left + largest + 3, top + largest + 3, Math.max(4, largest * between(0.35, 1))];
    if (chance(lettered)) return character(x, y, r, colour());
    const overlapping = r > 12 && !lettered && chance(0.15);
    return shape(x, y, r, colour()) + maybe(overlapping, shape(x + r * pick(-0.9, 0.9), y + r * between(-0.6, 0.6), r * 0.8, vivid()));
  };
  const places = spots(width, room, 2 * largest + 6, 2 * largest + 6).slice(0, whole(2, pick(6, 12, 24)));
  return maybe(task, instruction()) + svg(width, room, each(places, thing)) + maybe(submit, line(0, button("Submit"), CENTRED));
}

const instruction = () => div("flex:none;height:44px;overflow:hidden;padding:3px;font-size:11px;line-height:13px;background:#ff0;color:#000",
  `${pick("Click on the", "Select", "Enter the", "Find")} ${words(2, 7)}.`);

// Rectangles with centred captions, as a script would draw them.
function flatButtons(width, height) {
  const sizePx = whole(11, Math.min(26, width / 11));
  const [w, h, radius] = [Math.round(sizePx * between(5.5, 8)), Math.round(sizePx * between(1.9, 3.2)), pick(0, 0, 0, 4, 8)];
  const [edge, name] = [pick("", "", `border:${pick(1, 2)}px solid ${pick("#000", "#666")};`), oneOf("Save, Cancel, OK, Delete, Submit, Next, Back, Yes, No, Open, Help, Login, Edit, Send, Apply")];
  const paint = () => pick(`background:${vivid()};color:#fff`, `background:${solid()};color:#fff`, "background:#ddd;color:#000", `background:${theme.surface};border:1px solid ${theme.ink}`);
  const usual = maybe(0.4, paint());
  const one = (more = "") => line(0, label(name()), `${CENTRED}flex:none;width:${w}px;height:${h}px;border-radius:${radius}px;${edge}${usual || paint()};${more}`, faced("button"));
  const font = `font:${sizePx}px '${pick("DejaVu Sans", "DejaVu Sans", "Liberation Sans", theme.font)}'`;
  if (chance(0.45)) return div(font, each(spots(width, height, w + 12, h + 12).slice(0, whole(1, 6)), ([x, y]) => one(`position:absolute;left:${x + 6}px;top:${y + 6}px`)));
  const gap = pick(0, 0, whole(2, 40), whole(8, 40));
  const mark = maybe(gap === 0 && !edge, "box-shadow:inset 0 0 0 1px #0005");
  const row = () => line(gap, times(whole(1, Math.min(4, fitting(width - 10, w + gap))), () => one(mark)));
  return stack(whole(8, 30), maybe(0.3, label(topic())) + times(pick(1, 1, 2), row), `margin:auto;${font}`);
}

function drawSparse(width, height) {
  const kind = weighted([["board", 7], ["flat", 3], ["unstyled", 5], ["few", 5], ["chart", width > 260 ? 2 : 0]]);
  const isTiny = width < 260;
  if (kind === "unstyled") {
    Object.assign(theme, palette(false, 240), { size: whole(10, 13), font: pick("Liberation Sans", "Liberation Sans", "Liberation Serif", "DejaVu Sans"), ink: "#000" });
    Object.assign(theme, { titleFont: theme.font, link: "color:#00e;text-decoration:underline;", icon: 14, gap: 4, height: 20 });
    make = makers((kit = KITS.browser));
  } else if (isTiny) Object.assign(theme, { size: whole(10, 13), icon: 15, height: 24 });
  theme.page = theme.dark ? theme.surface : pick("#fff", "#fff", "#fff", theme.shade(4));
  if (kind === "board") return show(gameBoard(width, height));
  if (kind === "flat") return show(flatButtons(width, height));
  const pad = isTiny ? whole(3, 8) : whole(8, 36);
  const inside = width - 2 * pad;
  if (kind === "chart") return show(div(`padding:${pad}px`, chart(inside, Math.max(110, height - 2 * pad - 55))));
  const ask = asker(pick("above", "above", "left"));
  const thing = () => weighted([[buttons, 5], [() => div("", ask(pick("field", "field", "dropdown"))), 5], [choices, 4], [() => prose(whole(1, 3)), 3], [() => table(inside, whole(2, 5), true), 2],
    [() => title(), 1], [() => links(whole(2, 3)), 1], [ranged, 1], [() => tabs(inside), 1], [() => iconRow(whole(1, 4)), 1.5], [() => label(phrase(1, 3)), 1], [() => list(inside, 3), 1 - isTiny]])();
  show(maybe(isTiny && chance(0.6), instruction()) + stack(whole(6, 20), times(whole(1, 3), thing), `padding:${pad}px`));
}

// Charts, maps and boards, of which other screens have too few.
function drawFigures(width, height) {
  const kind = weighted([["board", 3], ["charts", 5], ["map", 1.5]]);
  if (kind === "board") theme.page = theme.dark ? theme.surface : "#fff";
  if (kind === "board") return show(gameBoard(width, height));
  if (kind === "map") return show(map(width, height));
  const across = width > 600 ? whole(1, 2) : 1;
  const one = () => stack(8, maybe(0.6, title()) + chart(Math.floor((width - 32) / across) - 20, height - 150));
  show(line(20, times(across, one), "padding:16px;align-items:start"));
}

// A bare screen: a few things in a card, under a status bar, or behind a short dialog.
function drawBare(width, height) {
  const kind = weighted([["dialog", 5], ["card", 3], ["status", 1.5]]);
  const ask = asker("above");
  const thing = (room) => weighted([[buttons, 4], [() => div("", ask("field")), 4], [choices, 2], [() => label(phrase(1, 4)), 3], [() => prose(1), 1], [() => table(room, whole(2, 4), true), 1]])();
  const things = (room) => maybe(0.7, title()) + times(whole(1, 3), () => thing(room));
  const [pad, gap] = [whole(14, 30), whole(10, 40)];
  const panel = `padding:${whole(12, 22)}px;background:${theme.surface};border-radius:${theme.radius}px;${pick(outline(), outline(), shadow())}`;
  const framed = () => div(panel, stack(whole(8, 16), things(width - 100)), role("card"));
  const status = maybe(kind === "status" || (height > 1.4 * width && chance(0.5)), statusBar());
  const content = kind === "card" ? maybe(0.5, title()) + framed() + maybe(0.5, thing(width)) : things(width - 2 * pad);
  const foot = maybe(0.6, line(10, times(whole(1, 2), () => pick(button, filledButton)()), `margin-top:auto;justify-content:${pick("start", "center", "end", "end")}`));
  show(status + stack(gap, content + foot, `flex:1;padding:${pad}px`));
  if (kind !== "dialog") return;
  backdrop();
  const answers = line(10, times(whole(1, 2), () => pick(button, filledButton, textButton)(action())), "justify-content:end");
  const inner = title(between(1, 1.4), `${phrase(2, 4)}?`) + maybe(0.6, div("", `${phrase(3, 9)}.`)) + maybe(0.8, answers);
  const box = `left:50%;top:${whole(35, 55)}%;translate:-50% -50%;width:${Math.round(width * between(0.55, 0.85))}px;min-height:${whole(80, 190)}px;padding:${pad}px;`;
  floating(box + pick(raised(), `background:${theme.shade(theme.dark ? 15 : 0)};border-radius:${theme.radius}px`), stack(whole(10, 28), inner), role("dialog"));
}
