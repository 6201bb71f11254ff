// Desktop programs. `theme.system` is "mac", "windows" or "classic".

const chrome = () => `flex:none;overflow:hidden;background:${theme.chrome};`;
const BEVEL = "border:2px solid;border-color:#fff #666 #666 #fff;";
const highlight = () => (theme.system === "windows" ? `background:${theme.wash}` : `background:${theme.accent};color:#fff`);
const smallIcon = (size = 16) => (theme.isColourful ? colourIcon(size) : icon(null, size));
const accessKey = (text) => (theme.hasAccessKeys ? `<u>${text[0]}</u>${text.slice(1)}` : text);
const divider = (height = 18) => div(`flex:none;width:1px;height:${height}px;margin:0 4px;background:${theme.shade(28)}`);

function systemButton(text = action(), state = usable()) {
  const look = { mac: `border-radius:5px;background:${theme.shade(theme.dark ? 30 : 0)};box-shadow:0 0 1px 1px #0003`, classic: `${BEVEL}background:${theme.chrome}`,
    windows: `border:1px solid ${theme.shade(32)};border-radius:${theme.radius}px;background:${theme.shade(9)}` }[theme.system];
  const style = `${CENTRED}flex:none;min-width:74px;height:${theme.height}px;padding:0 10px;${look};${maybe(state.disabled, `color:${theme.shade(40)}`)}`;
  return line(0, label(accessKey(text)), style, faced("button", state));
}

function windowButtons() {
  const light = (colour) => pressable(div(`${square(12)}border-radius:50%;background:${colour}`, "", part("icon")), "padding:4px");
  if (theme.system === "mac") return line(0, each(["#ff5f57", "#febc2e", "#28c840"], light));
  const glyph = (d) => sized(`<svg viewBox="0 0 12 12"><path d="${d}" fill="none" stroke="currentColor" stroke-width="${theme.system === "classic" ? 2 : 1}"/></svg>`, 11);
  const look = theme.system === "classic" ? `${BEVEL}padding:0 2px;height:17px;background:${theme.chrome};color:#000` : "width:42px;height:26px";
  return line(2, each(["M1 6.5h10", "M1.5 1.5h9v9h-9z", "M1 1l10 10M11 1L1 11"], (d) => pressable(glyph(d), look)));
}

function titleBar(name = pick(`${fileName()} - ${brand()}`, topic())) {
  const isMac = theme.system === "mac";
  const heading = label(name, maybe(theme.system !== "windows", BOLD), role("text", { heading: true }));
  const inner = isMac ? windowButtons() + SPACER + heading + SPACER + div("width:60px") : colourIcon(16) + heading + SPACER + windowButtons();
  const look = theme.system === "classic" ? `height:23px;color:#fff;background:linear-gradient(90deg,${hsl(theme.accentHue, 80, 22)},${hsl(theme.accentHue, 55, 52)})` : "height:30px";
  return line(7, inner, `${chrome()}padding:0 6px;${look}`, role("header"));
}

function menuTitles() {
  const names = ["File", "Edit", "View", ...listed("Insert, Format, Image, Go, Run, Tools, Window").filter(() => chance(0.5)), "Help"];
  const pad = whole(5, 10);
  return each(names, (name) => label(accessKey(name), `padding:3px ${pad}px`, role("menu item") + " data-opens"));
}
const menuBar = () => line(0, menuTitles(), chrome(), role("toolbar"));

const systemDropdown = (text, widthPx) => picker(text, `width:${widthPx}px;overflow:hidden;height:${theme.height}px;background:${theme.surface};border:1px solid ${theme.border}`);
const systemField = (text, style = "flex:1") =>
  line(0, label(text, "", VALUE), `overflow:hidden;height:${theme.height}px;padding:0 6px;background:${theme.surface};border:1px solid ${theme.border};${style}`, faced("field", { blank: !text }));

function toolbar(width) {
  const [kind, size, pad] = [pick("bare", "bare", "bare", "under", "beside"), pick(16, 16, 18, 20, 24), whole(2, 6)];
  const edge = maybe(theme.system === "classic" && chance(0.4), BEVEL);
  const tool = () => {
    const state = chance(0.06) ? { selected: true } : { disabled: chance(0.08) };
    const look = `padding:${pad}px;${edge}${maybe(state.selected, `background:${theme.shade(24)};border-radius:3px;`)}`;
    const inner = { bare: () => smallIcon(size), under: () => smallIcon(size + 6) + label(action(), "font-size:11px"), beside: () => smallIcon(size) + label(action()) }[kind]();
    return pressable(inner, look + { bare: "", under: "flex-direction:column;gap:2px;padding-inline:8px", beside: "gap:5px" }[kind], state);
  };
  const group = () => (chance(0.15) ? systemDropdown(pick("Arial", "Normal", "100%", "12", place()), whole(70, 130)) : times(whole(2, 4), tool));
  const groups = several(Math.ceil((width * between(0.5, 0.95)) / (kind === "bare" ? 115 : 250)), group).join(divider());
  return line(2, groups + maybe(0.3, SPACER + searchBox("flex:none;width:170px")), `${chrome()}padding:3px 6px;${rule()}`, role("toolbar"));
}

function ribbon(width) {
  const large = () => pressable(smallIcon(30) + label(action()), "flex-direction:column;gap:4px;padding:3px 7px");
  const listing = () => stack(0, times(3, () => pressable(smallIcon() + label(action()), "gap:5px;padding:2px 4px;justify-content:start", usable())));
  const dense = () => stack(4, line(3, systemDropdown("Calibri", 100) + systemDropdown("11", 50)) + line(2, times(6, () => pressable(smallIcon()))));
  const group = () => stack(2, line(3, pick(() => large() + listing(), () => times(whole(1, 3), large), dense, listing)(), "height:68px") + small(place(), "text-align:center"), "flex:none");
  const names = listed("File, Home, Insert, Draw, Layout, Review, View, Help").slice(0, whole(5, 8)).map((name) => label(name));
  return div(chrome(), div("width:fit-content", plain.tabs(pick("line", "folder"))(names, whole(1, 4)))) +
    line(3, several(Math.ceil(width / 190), group).join(divider(70)), `${chrome()}padding:3px 6px;${rule()}`, role("toolbar"));
}

function documentTabs(name, width) {
  const length = whole(2, Math.max(2, Math.min(6, width / 190)));
  const [chosen, radius] = [whole(0, length - 1), pick(0, 8)];
  const tab = (i, selected = i === chosen) => line(7, colourIcon(15) + label(name(), `flex:1;${CUT}`) + maybe(selected || radius > 0, iconButton("close", 13)),
    `width:170px;height:31px;padding:0 6px 0 10px;border-radius:${radius}px ${radius}px 0 0;${maybe(selected, `background:${theme.surface}`)}`, role("tab", { selected }));
  return line(0, times(length, tab) + iconButton("plus", 15, "margin-left:6px"), "align-self:end");
}

function browser(width) {
  const isMac = theme.system === "mac";
  const top = line(6, maybe(isMac, windowButtons()) + documentTabs(() => phrase(1, 4), width - 160) + SPACER + maybe(!isMac, windowButtons()),
    `${chrome()}height:38px;padding:0 6px;background:${theme.shade(15)}`, role("header"));
  const location = line(8, icon("lock", 14) + label(address(), "flex:1", VALUE) + iconButton("star", 16),
    `flex:1;height:30px;padding:0 10px;border-radius:${pick(5, 15)}px;background:${theme.shade(9)}`, faced("field"));
  const keys = each(["arrow left", "arrow right", "refresh"], (meaning) => pressable(icon(meaning, 18), "", usable()));
  const bar = line(8, keys + location + times(whole(1, 4), () => pressable(smallIcon(18))) + avatar(22, "photo") + iconButton("dots", 18), `flex:none;padding:5px 8px;background:${theme.surface}`, role("toolbar"));
  const marks = maybe(0.5, line(8, times(whole(3, 8), () => pressable(colourIcon(15) + label(pick(brand, place)()), "gap:5px")), `${chrome()}padding:2px 8px;background:${theme.surface}`, role("toolbar")));
  const page = within(newTheme(chance(0.2)), () => pane(chance(0.7) ? site(width) : application(width, 600, dashboard),
    `display:flex;flex-direction:column;${lettering()}background:${theme.page};${rule("top")}`));
  return top + bar + marks + page;
}

function tree(width) {
  const [length, pad, name, arrows] = [whole(8, 28), whole(1, 5), pick(place, fileName), pick(["chevron right", "chevron down"], ["caret right", "caret down"], null)];
  const [chosen, folder] = [whole(0, length / 2), maybe(0.5, smallIcon())];
  let depth = 0;
  const node = (i, selected = i === chosen) => {
    const [indent, isOpen] = [depth * 15, !!arrows && depth < 3 && chance(0.25)];
    depth = isOpen ? depth + 1 : Math.max(0, depth - chance(0.25));
    const arrow = arrows && (isOpen || chance(0.4)) ? icon(arrows[+isOpen], 12) : div(square(12));
    return line(5, arrow + (folder || smallIcon()) + label(name()), `padding:${pad}px 4px ${pad}px ${4 + indent}px;${maybe(selected, highlight())}`, role("menu item", { selected }));
  };
  return div(`width:${width}px;flex:none;overflow:hidden;padding:4px;background:${pick(theme.surface, theme.chrome)};${rule("right")}`,
    maybe(0.4, title(0.9, place(), "padding:5px")) + times(length, node), role("sidebar"));
}

function fileGrid(width) {
  const [side, chosen, isGallery] = [pick(32, 48, 48, 64), whole(0, 12), chance(0.25)];
  const folder = colourIcon(side);
  const file = (i, selected = i === chosen) => stack(4, (isGallery ? picture(`width:${side * 1.4}px;height:${side}px`) : chance(0.4) ? folder : colourIcon(side)) + div("", pick(fileName, place)()),
    `align-items:center;text-align:center;overflow:hidden;padding:6px 2px;${maybe(selected, `background:${theme.wash}`)}`, role("button", { selected }));
  return grid(fitting(width, whole(108, 135)), 8, times(whole(6, 32), file), "padding:12px");
}

function listView(width, height) {
  const kinds = [["Size", bytes], ["Modified", date], ["Type", status], ["Owner", person], ["Time", clock]].slice(0, Math.max(1, Math.min(5, fitting(width, 170) - 1)));
  const [pad, chosen, striped, name] = [whole(1, 6), whole(0, 8), chance(0.4), pick(fileName, fileName, product)];
  const cell = (inner, grow, tags = "") => line(6, inner, `flex:${grow};min-width:0;overflow:hidden;padding:${pad}px 8px`, tags);
  const heading = (text, grow) => cell(label(text) + maybe(0.15, icon("chevron up", 10)), grow, role("text", { heading: true }));
  const row = (i, selected = i === chosen) => line(0, cell(smallIcon() + label(name()), 2) + each(kinds, ([, draw]) => cell(label(draw()), 1)),
    selected ? highlight() : maybe(striped && i % 2, `background:${theme.shade(4)}`), role("row", { selected }));
  const head = line(0, heading("Name", 2) + each(kinds, ([text]) => heading(text, 1)), `${rule()}background:${pick(theme.chrome, theme.surface)}`, role("row"));
  return div("", head + times(whole(5, height / 28), row), role("table"));
}

function source(_, height) {
  const tinted = (text, h) => span(`color:${hsl(h, 65, theme.dark ? 68 : 38)}`, text);
  const statement = () => pick(`${tinted("const", 280)} ${word()} = ${tinted(word(), 210)}(${tinted(`"${words(1, 3)}"`, 20)});`, tinted(`// ${words(2, 7)}`, 120),
    `${tinted("if", 280)} (${word()}.${word()} == ${count()}) {`, `${tinted("return", 280)} ${word()}_${word()};`, "");
  const row = (i) => line(18, label(i + 1, `width:34px;text-align:right;${quiet()}`) + label(statement(), `margin-left:${whole(0, 3) * 2}ch`));
  return div(`padding:6px 0;font:${theme.size}px/1.55 '${pick("JetBrains Mono", "DejaVu Sans Mono", "Liberation Mono")}'`, times(whole(10, height / 22), row));
}

const writing = (width) => div(`height:100%;padding:20px;background:${theme.shade(16)}`, stack(12, title(1.8, phrase()) + times(whole(2, 5), () => div("", paragraph(5))),
  `width:${Math.min(width - 60, 680)}px;min-height:100%;margin:auto;padding:50px;background:${theme.surface};font:15px/1.5 '${pick(...FONTS.rare, theme.font)}';${shadow()}`));
const canvas = (width, height) => line(0, picture(`width:${width * between(0.5, 0.9)}px;height:${height * between(0.4, 0.75)}px`), `${CENTRED}height:100%;background:${theme.shade(22)}`);

function property(colon, [name, typed] = question()) {
  const face = pick("field", "field", "dropdown", "checkbox", "slider");
  const named = (text) => label(accessKey(text) + colon, `width:40%;flex:none;overflow:hidden`);
  const control = { field: () => systemField(maybe(0.8, typed)), dropdown: () => systemDropdown(status(), 120), slider }[face];
  return line(6, control ? named(name) + control() : theme.tick() + label(accessKey(option())), "", role(face));
}

const properties = (width) => stack(7, times(whole(2, 4), () => line(4, icon("chevron down", 12) + title(1, place()), `padding:4px 0;${rule()}`) + times(whole(2, 5), () => property(""))),
  `width:${width}px;${chrome()}padding:8px;${rule("left")}`, role("sidebar"));

function preferences(width) {
  const group = () => stack(7, title(1, topic(), `position:absolute;top:-9px;padding:0 4px;background:${theme.chrome}`) +
    pick(() => times(whole(2, 4), () => property(":")), () => choices(0, pick("checkbox", "radio")))() + maybe(0.3, line(0, systemButton(), "justify-content:end")),
  `position:relative;padding:16px 10px 10px;border:1px solid ${theme.shade(28)}`, role("card"));
  const across = fitting(width, 330);
  return stack(16, tabs(Math.min(width, 500), theme.system === "mac" ? "segment" : "folder") + grid(across, 16, times(across * 2, group)) +
    line(8, each(["OK", "Cancel", "Apply"], (text) => systemButton(text)), "justify-content:end"), `min-height:100%;padding:12px;background:${theme.chrome}`);
}

function program(width, height) {
  if (chance(0.2)) return browser(width);
  const content = weighted([[fileGrid, 3], [listView, 4], [source, 2], [writing, 2], [canvas, 1.5], [spreadsheet, 1.5], [preferences, 2]]);
  const isSheet = content === spreadsheet || content === writing;
  const left = isSheet || chance(0.2) ? 0 : whole(160, 240);
  const right = width > 850 && chance(content === canvas ? 0.9 : 0.25) ? whole(220, 270) : 0;
  const hasRibbon = theme.system === "windows" && chance(isSheet ? 0.8 : 0.25);
  const bars = hasRibbon ? ribbon(width) : maybe(theme.system !== "mac", menuBar()) + times(pick(1, 1, 2), () => toolbar(width));
  const inside = width - left - right;
  const path = line(6, iconButton("arrow left", 16) + iconButton("arrow up", 16) + crumbs() + SPACER + searchBox("width:150px"), `padding:4px;${rule()}`, role("toolbar"));
  const above = content === source ? line(0, documentTabs(fileName, inside), chrome()) : maybe((content === fileGrid || content === listView) && chance(0.5), path);
  const toolbox = grid(2, 2, times(2 * whole(5, 10), () => pressable(smallIcon(20), "padding:5px")), `${chrome()}width:70px;padding:4px;align-content:start`, role("toolbar"));
  const main = pane(above + content(inside, height - (hasRibbon ? 185 : 130)), `background:${theme.surface}`);
  const notes = label(pick("Ready", `${count()} items`)) + SPACER + times(whole(1, 3), () => label(pick("UTF-8", `Ln ${count()}, Col 4`, bytes(), "100%", "English"))) +
    maybe(0.4, iconRow(3, 2, false)) + maybe(0.3, div("display:flex;width:100px", slider()));
  const foot = maybe(0.75, line(18, notes, `${chrome()}height:24px;padding:0 8px;${rule("top")}`, role("footer")));
  return titleBar() + bars + panes((content === canvas ? toolbox : left ? tree(left) : "") + main + (right ? properties(right) : "")) + foot;
}

function shell() {
  if (theme.system === "mac") {
    const top = line(4, iconButton(null, 15) + label(brand(), `${BOLD}padding:0 8px`, role("menu item")) + menuTitles() + SPACER + iconRow(whole(3, 6), 6, false) + label(`${pick(...DAYS)} ${clock()}`),
      `position:absolute;left:0;right:0;top:0;height:25px;padding:0 10px;background:${theme.chrome}`, role("toolbar"));
    const side = whole(34, 48);
    return top + line(3, times(whole(7, 15), () => pressable(appIcon(side))), "position:absolute;left:50%;translate:-50%;bottom:4px;padding:3px 6px;border-radius:16px;background:#fff5", role("toolbar"));
  }
  const isClassic = theme.system === "classic";
  const task = (text) => pressable(colourIcon(16) + label(text), `gap:5px;padding:2px 10px;${BEVEL}`);
  const tasks = isClassic ? task("Start") + times(whole(1, 4), () => task(topic()))
    : maybe(0.5, SPACER) + pressable(colourIcon(24)) + searchBox("width:190px") + times(whole(4, 9), () => pressable(colourIcon(24), "padding:6px"));
  const tray = iconRow(whole(2, 5), 2, false) + stack(0, label(clock()) + maybe(!isClassic, label(date())), "font-size:11px;text-align:right");
  return line(5, tasks + SPACER + tray, `position:absolute;left:0;right:0;bottom:0;height:${isClassic ? 32 : 44}px;padding:0 8px;${chrome()}`, role("footer"));
}

function desktopIcons() {
  const shortcut = () => stack(3, colourIcon(38) + label(place()), "align-items:center;width:78px", role("button"));
  return stack(16, times(whole(2, 6), shortcut), `position:absolute;top:36px;${theme.system === "mac" ? "right" : "left"}:6px;color:#fff;text-shadow:0 1px 2px #000`);
}

function openWindow(left, top, size, inner, name) {
  const frame = theme.system === "classic" ? BEVEL : `border:1px solid ${theme.shade(35)};border-radius:${theme.system === "mac" ? 10 : pick(0, 8)}px;box-shadow:0 8px 22px #0006;`;
  floating(`display:flex;flex-direction:column;left:${left}px;top:${top}px;${size};background:${theme.chrome};${frame}`, inner, role(name));
}

function openBox() {
  const message = () => stack(16, line(14, colourIcon(34) + div("", paragraph(2))) + line(8, times(whole(1, 3), () => systemButton()), "justify-content:end"), "padding:16px");
  const width = whole(360, 480);
  openWindow(whole(60, innerWidth - width - 30), whole(50, 170), `width:${width}px`, titleBar(topic()) + pick(message, preferences)(width), "dialog");
}

function openSystemMenu() {
  const node = chance(0.75) ? anchor("[data-opens]") : null;
  if (node) node.style.cssText += `;${highlight()}`;
  node?.setAttribute("data-selected", "");
  popUp(node, menuItems(() => accessKey(action()) + maybe(0.2, "..."), { length: whole(5, 14), hasKeys: true, iconic: chance(0.3), pad: whole(2, 5) }));
}

function drawDesktop(width, height) {
  const system = pick("mac", "mac", "windows", "windows", "windows", "classic");
  const size = pick(11, 12, 12, 13, 13, 14);
  const font = pick(...{ mac: ["Inter", "Inter", "Liberation Sans"], windows: ["Open Sans", "Noto Sans", "Source Sans 3", "Roboto"], classic: ["DejaVu Sans", "Liberation Sans"] }[system]);
  Object.assign(theme, palette(theme.dark && system !== "classic", chance(0.7) ? between(205, 225) : hue()), {
    system, size, font, titleFont: font, icon: 16, gap: 6, height: size + whole(9, 13), radius: { mac: 6, windows: pick(0, 4), classic: 0 }[system],
    isColourful: chance(system === "mac" ? 0.3 : 0.65), hasAccessKeys: system !== "mac" && chance(0.5),
  });
  theme.chrome = system === "classic" ? pick("#d4d0c8", "#c0c0c0", "#ece9d8") : theme.shade(between(4, 10));
  theme.tick = toggler("checkbox");
  if (chance(0.55)) show(program(width, height));
  else {
    show(div(`height:100%;background:${wallpaper()}`, maybe(0.8, desktopIcons()) + shell()));
    const [w, h] = [whole(Math.min(680, width - 100), width - 100), whole(height * 0.6, height - 110)];
    if (chance(0.93)) openWindow(whole(20, width - w - 20), whole(30, height - h - 68), `width:${w}px;height:${h}px`, program(w - 4, h), "card");
  }
  weighted([[nothing, 5], [openSystemMenu, 3.5], [openBox, 1.5]])();
}
