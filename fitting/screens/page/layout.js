// Web applications: a header, a sidebar and columns of cards, or one large widget.

function card(width) {
  const t = theme;
  const pad = whole(10, 20);
  const band = pick("", "", rule(), `background:${t.shade(7)}`);
  const head = line(8, title(1.1) + pick("", "", link(action()), iconRow(whole(1, 2), 4, false)), `${APART}padding:10px ${pad}px;${band}`);
  const body = stack(t.gap + 4, times(whole(1, 3), () => section(width - 2 * pad - 2)), `padding:${pad}px`);
  return div(`flex:none;overflow:hidden;${t.card ??= sheet()}`, maybe(0.65, head) + body, role("card"));
}

function cards(width, height) {
  const [draw, usualPx] = chance(0.55) ? [card, 170] : [(inside) => div("flex:none", section(inside)), 75];
  return stack(theme.gap + pick(6, 6, 20), times(Math.ceil(height / usualPx), () => draw(width - 6)), `width:${width}px;flex:none;overflow:hidden;padding:3px`);
}

const logo = () => line(8, maybe(0.7, pick(colourIcon(28), icon(null, 26), appIcon(28))) + label(brand(), `font:700 1.3em '${theme.titleFont}'`), "flex:none", role("link"));

function header(width) {
  const draw = (look) => {
    const [chosen, iconic, isWide] = [whole(0, 6), chance(0.2), width > 700];
    const active = pick("box-shadow:0 2px", BOLD, "background:#8885;border-radius:4px");
    const item = (i, selected = i === chosen) => line(6, maybe(iconic, icon()) + label(place()) + maybe(0.12, icon("chevron down", 12)),
      `padding:8px 6px;${maybe(selected, active)}`, role("link", { selected }));
    const ends = pick(() => iconRow(whole(1, isWide ? 4 : 2), whole(4, 16), false) + maybe(0.5, avatar(30)),
      () => maybe(isWide, link("Log in", "")) + filledButton(pick("Sign up", "Get started"), "background:#fff;color:#111;border:1px solid #999"));
    const inner = maybe(isWide ? 0.3 : 0.9, iconButton("menu", whole(18, 24))) + logo() + maybe(0.3, SPACER) + maybe(isWide && chance(0.8), times(whole(2, width / 220), item)) +
      SPACER + maybe(width > 950 && chance(0.45), searchBox(`width:${whole(150, 280)}px`)) + ends();
    return line(whole(8, 20), inner, `flex:none;overflow:hidden;white-space:nowrap;height:${whole(46, 68)}px;padding:0 16px;${look}`, role("header"));
  };
  if (chance(0.6)) return draw(`background:${theme.surface};${pick(rule(), rule(), "")}`);
  return draw(`background:${pick(hsl(theme.accentHue, 65, 34), "#23272e")};color:#fff`);
}

function sidebar(width, inner = () => maybe(0.25, searchBox("margin:4px 6px 10px")) + menu(whole(5, 14)) + maybe(0.5, menu(4))) {
  const draw = () => div(`width:${width}px;flex:none;overflow:hidden;padding:10px ${pick(0, 8)}px;color:${theme.ink};background:${theme.shade(pick(0, 3, 6))};${rule("right")}`,
    inner(), role("sidebar"));
  return chance(0.3) ? inDark(draw) : draw();
}

function rail() {
  const [chosen, captioned] = [whole(0, 4), chance(0.5)];
  const item = (i, selected = i === chosen) => stack(2, icon(null, 22) + maybe(captioned, label(place(), "font-size:10px")),
    `align-items:center;padding:10px 0;${maybe(selected, `color:${theme.accent};background:${theme.wash}`)}`, role(captioned ? "menu item" : "button", { selected }));
  return sidebar(76, () => times(whole(4, 8), item));
}

const pageHead = (width) => stack(6, maybe(0.4, crumbs()) + line(10, title(between(1.3, 2.2)) + SPACER + maybe(width > 500, times(whole(0, 2), () => button()))), "flex:none");

function dashboard(width, height) {
  const across = Math.max(1, Math.min(pick(1, 2, 2, 3), Math.floor(width / 310)));
  const columns = times(across, () => cards(Math.floor((width + 12) / across) - 12, height));
  return maybe(0.5, pageHead(width)) + maybe(0.25, tiles(width)) + div("display:flex;gap:12px", columns);
}

const records = (width) => pageHead(width) + maybe(0.4, tabs(width)) +
  line(10, searchBox("width:240px") + maybe(width > 600, div("width:150px", make.entry()("dropdown")) + SPACER + button())) +
  pick(table, table, table, list)(width, whole(5, 14)) + line(10, small(`Showing 1 to 10 of ${count()}`) + buttonGroup("pages"), APART);

const longForm = (width) => pageHead(width) + maybe(0.4, tabs(width)) +
  stack(theme.gap + 6, form(Math.min(width, 760), whole(2, 5)) + choices() + maybe(0.4, ranged()) + buttons(), "max-width:760px");

function board(width) {
  const [look, badge, across] = [sheet(), make.badge(), Math.max(1, Math.floor(width / 250))];
  const task = () => stack(8, div("", phrase(2, 8)) + line(6, badge(status()) + small(date()) + SPACER + avatar(22, "photo")), `padding:10px;overflow:hidden;${look}`, role("card"));
  const lane = () => stack(8, line(6, title(1, status()) + small(whole(1, 9)) + SPACER + iconButton(pick("plus", "dots"))) + times(whole(1, 4), task),
    `align-self:start;padding:10px;border-radius:6px;background:${theme.shade(9)}`, role("card"));
  return pageHead(width) + grid(across, 12, times(across, lane));
}

function application(width, height, content) {
  const side = width < 700 ? 0 : pick(0, 0, 76, whole(170, 250), whole(170, 250));
  const [pad, hasHeader] = [whole(10, width < 700 ? 16 : 28), chance(0.8)];
  const main = pane(stack(theme.gap + 4, content(width - side - 2 * pad, height - 2 * pad - 60 * hasHeader)), `padding:${pad}px`);
  const left = side === 76 ? rail() : side ? sidebar(side) : "";
  const foot = maybe(0.12, line(16, small(`© 2025 ${brand()}`, "white-space:nowrap") + links(whole(1, 3)), `${APART}padding:10px 16px;${rule("top")}`, role("footer")));
  if (!hasHeader) return panes(left + main) + foot;
  return chance(0.7) ? header(width) + panes(left + main) + foot : panes(left + pane(header(width - side) + main + foot, "display:flex;flex-direction:column"));
}

function drawApplication(width, height) {
  show(application(width, height, weighted([[dashboard, 7], [records, 2], [longForm, 2], [board, 0.6]])));
  anyOverlay(26);
}

function drawWidgets(width, height) {
  const content = weighted([[calendar, 3], [spreadsheet, 2.2], [records, 2], [longForm, 5], [dashboard, 1]]);
  show(application(width, height, content));
  anyOverlay(content === calendar || content === spreadsheet ? 50 : 0.5);
}
