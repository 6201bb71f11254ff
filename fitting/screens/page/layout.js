// Whole pages: a header, a sidebar and columns of cards, or a phone's single column.

function card(width) {
  const t = theme;
  const pad = whole(10, 20);
  const edge = pick(`border:1px solid ${t.line}`, `border:1px solid ${t.line}`, shadow(), "");
  const band = pick("", "", `border-bottom:1px solid ${t.line}`, `background:${t.shade(5)}`, `background:${solid()};color:#fff`);
  const head = div(flex(8, `justify-content:space-between;padding:10px ${pad}px;${band}`), title(1.1) + pick("", "", link(), iconRow(whole(1, 2))));
  const body = div(`padding:${pad}px`, stack(t.gap + 4, times(whole(1, 4), () => section(width - 2 * pad))));
  return div(`flex:none;overflow:hidden;background:${t.surface};border-radius:${t.radius}px;${edge}`, maybe(0.6, head) + body);
}

function column(width) {
  const one = chance(0.55) ? card : (inside) => div("flex:none", section(inside));
  return div(`width:${width}px;flex:none;overflow:hidden;padding:2px`, stack(theme.gap + pick(6, 6, 24), times(one === card ? 6 : 14, () => one(width - 4))));
}

function header(width) {
  const t = theme;
  const look = pick(`background:${t.surface};border-bottom:1px solid ${t.line}`, `background:${t.surface};${shadow()}`, `background:${solid()};color:#fff`, "background:#23272e;color:#eee");
  const [chosen, iconic] = [whole(0, 6), chance(0.3)];
  const active = pick(`box-shadow:0 2px ${t.accent}`, "font-weight:700;opacity:1", "background:#8884;border-radius:4px");
  const item = (i) => div(flex(6, `padding:8px;opacity:.85;${maybe(i === chosen, active)}`), maybe(iconic, icon()) + span("", words(1)), `data-use="menu item"${flags({ selected: i === chosen })}`);
  const wide = width > 600;
  const inner = maybe(0.7, icon(pick("menu", "arrow left", "chevron left", null), whole(18, 26))) + title(1.25) + maybe(wide && chance(0.8), times(whole(2, 5), item)) +
    div("flex:1") + maybe(wide && chance(0.3), div("width:180px", make.entry()("field", {}))) + iconRow(whole(1, wide ? 4 : 2), whole(12, 24)) + maybe(0.3, avatar(30));
  return div(flex(whole(10, 22), `flex:none;white-space:nowrap;height:${whole(44, 64)}px;padding:0 16px;${look}`), inner);
}

function sidebar(width) {
  const dark = chance(0.4);
  const look = dark ? `background:${hsl(hue(), between(5, 40), between(10, 25))};color:#ddd` : `background:${theme.shade(pick(0, 3, 6))};border-right:1px solid ${theme.line}`;
  return div(`width:${width}px;flex:none;overflow:hidden;padding:10px ${pick(0, 8)}px;${look}`, menu(whole(5, 14), "inherit") + maybe(0.5, menu(4, "inherit")));
}

// Fill the page. Without a kit's name, the look is made up.
function drawPage(number, name) {
  seed = number * 7919;
  kit = KITS[name];
  newTheme(chance(kit ? 0.35 * !!kit.dark : 0.35));
  const root = document.documentElement;
  for (const [key, setting] of Object.entries(kit?.dark || {})) root.setAttribute(key, theme.dark ? setting : "light");
  make = kit ? makers(kit) : plain;
  const phone = chance(0.25);
  const side = phone || chance(0.5) ? 0 : whole(150, 230);
  const across = phone ? 1 : pick(1, 1, 2, 2, 2, 3);
  const frame = (width) => {
    const columns = times(across, () => column(Math.floor((width - side - 12) / across) - 12));
    const main = div("display:flex;flex:1;min-height:0;overflow:hidden", maybe(side, sidebar(side || 1)) + div("display:flex;gap:12px;padding:12px", columns));
    return div(`display:flex;flex-direction:column;flex:none;overflow:hidden;height:100vh;width:${width}px`, maybe(0.7, header(width)) + main + maybe(phone && chance(0.7), tabBar()));
  };
  const frames = phone ? times(3, () => frame(innerWidth / 3)) : frame(innerWidth);
  const look = `background:${theme.page};color:${theme.ink};font:${theme.size}px/1.4 '${theme.font}'`;
  document.body.innerHTML = div(`position:fixed;inset:0;display:flex;${look}`, frames);
}
