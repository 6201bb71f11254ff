// The things that pages are made of. `make` holds the makers of the page's kit.

let make, kit;
const idle = () => ({ disabled: chance(0.2) });
const text = (style = "", inner = words(1, 3)) => span(style, inner);
const small = (inner = words(1, 5)) => div(`color:${theme.muted};font-size:.87em`, inner);
const stack = (gap, inner) => div(`display:flex;flex-direction:column;gap:${gap}px`, inner);
const title = (scale = between(1.05, 1.9)) =>
  div(`font-size:${scale}em;font-weight:${pick(400, 700, 700)};${maybe(0.1, `color:${theme.accent}`)}`, words(1, 3));
const link = (inner = words(1, 3)) =>
  span(pick(`color:${theme.accent}`, `color:${theme.accent}`, `color:${theme.accent};text-decoration:underline`, "text-decoration:underline"), inner, 'data-use="link"');
const caption = () => maybe(0.25, icon()) + span("", words(1, 2));
const avatar = (side = whole(26, 48)) =>
  div(flex(0, `justify-content:center;flex:none;width:${side}px;height:${side}px;border-radius:${pick(99, 99, 6)}px;color:#fff;background:${pick(photo(), vivid(), theme.muted)}`),
    maybe(0.4, pick(icon("person", side * 0.6), span("font-size:12px", pick("AK", "MB", "TS")))), 'data-face="shape"');
const progress = () =>
  div(`height:${whole(4, 14)}px;min-width:70px;border-radius:${pick(0, 9)}px;background:linear-gradient(90deg,${solid()} ${whole(10, 95)}%,${theme.shade(10)} 0)`, "", 'data-face="shape"');

// A kit may draw a control with pseudo-elements, so its box is found from the ink in a wrapper.
function toggler(face) {
  const draw = make[face]();
  return (checked = chance(0.45)) => {
    const state = { checked, disabled: chance(0.04) };
    const style = `flex:none;display:flex;padding:3px;${faded(state)}`;
    return div(style, draw(state), `data-face="${face}" data-trim${flags(state)}`);
  };
}
const slider = () => div(`flex:1;padding:4px;max-width:${whole(140, 520)}px`, make.slider()({}), 'data-face="slider" data-trim');

function iconRow(count, gap = whole(2, 22)) {
  const button = make.button();
  const [boxed, color] = [chance(0.3), pick("inherit", "inherit", theme.muted, theme.accent)];
  const counted = () => div("position:relative;display:flex", icon() + make.badge()(whole(1, 19), `position:absolute;left:${whole(40, 70)}%;top:-${whole(3, 9)}px;font-size:9px;padding:0 ${whole(2, 4)}px`));
  const one = () => (boxed ? button(icon(), { square: true }) : chance(0.12) ? counted() : icon(null, theme.icon, `color:${color}`));
  return div(flex(gap), times(count, one));
}

function buttons() {
  const button = make.button();
  if (chance(0.15)) return stack(theme.gap, times(whole(1, 2), () => button(caption(), idle(), "width:100%")));
  const one = () => (chance(0.15) ? button(icon(), { square: true }) : button(caption(), idle()));
  return div(flex(whole(3, 16), `flex-wrap:wrap;justify-content:${pick("start", "start", "end", "center")}`), times(whole(1, 4), one));
}

function buttonGroup() {
  const t = theme;
  const [count, kind] = [whole(2, 6), pick("words", "icons", "pages", "pages")];
  const [chosen, gap, dark] = [whole(0, count), pick(0, 0, 4), chance(0.25)];
  const rest = dark ? `background:${t.shade(70)};color:${t.surface};border:1px solid ${t.shade(pick(60, 80))}` : pick("", `border:1px solid ${t.border}`, `border:1px solid ${t.border}`);
  const one = (i) => {
    const selected = i === chosen && kind !== "icons";
    const look = selected ? `background:${dark ? t.shade(95) : t.accent};color:${t.surface}` : rest;
    const inner = { words: span("", words(1)), icons: icon(), pages: span("", i + 1) }[kind];
    return div(flex(0, `height:${t.height * 0.9}px;padding:0 10px;margin-left:-1px;border-radius:${gap}px;${look}`), inner, `data-face="button" data-use="button"${flags({ selected })}`);
  };
  const end = (caption) => maybe(kind === "pages" && chance(0.6), plain.button()(span("", caption), { disabled: chance(0.4) }));
  return div(flex(gap), end(pick("Previous", "Prev", "First")) + times(count, one) + end(pick("Next", "Last")));
}

function form(width) {
  const entry = make.entry();
  const place = pick("above", "above", "above", "left", "none", "notch");
  const type = `font-size:${pick(0.87, 1)}em;font-weight:${pick(400, 700)};`;
  const one = () => {
    const face = pick("field", "field", "field", "field", "dropdown", "dropdown", "text area");
    const label = words(1, 2) + pick("", "", "", ":", span("color:#d33", " *"));
    const notch = div(`position:absolute;left:8px;top:-9px;padding:0 4px;font-size:12px;color:${theme.muted};background:${theme.surface}`, label);
    const control = entry(face, idle(), maybe(place === "notch", notch));
    const inner = {
      above: stack(whole(3, 8), div(type, label) + control + maybe(0.16, pick(small(), div("color:#d33;font-size:.87em", words(2, 5))))),
      left: div(flex(8), div(type + "width:35%", label) + div("flex:1;min-width:0", control)),
    }[place];
    return div(`flex:1;min-width:0;${maybe(0.2, `max-width:${whole(100, 220)}px`)}`, inner || control);
  };
  const across = place === "left" ? 1 : whole(1, Math.ceil(width / 260));
  const attached = () => div(flex(pick(0, 0, 8)), div("flex:1;min-width:0", entry("field", {})) + make.button()(pick(icon("search"), caption()), {}));
  return stack(theme.gap + 4, times(whole(1, 3), () => div("display:flex;gap:16px", times(across, one))) + maybe(0.2, attached()));
}

function choices() {
  const toggle = toggler(pick("checkbox", "radio", "switch"));
  const [gap, count] = [whole(1, 12), whole(2, 4)];
  const after = () => div(flex(gap), toggle() + text());
  const apart = () => div(flex(gap, "justify-content:space-between"), text() + toggle());
  return pick(stack(whole(0, 12), times(count, after)), stack(whole(4, 16), times(count, pick(after, apart))), div(flex(16, "flex-wrap:wrap"), times(count, after)));
}

function table(width) {
  const t = theme;
  const [tick, badge, button] = [toggler(pick("checkbox", "checkbox", "checkbox", "switch")), make.badge(), make.button()];
  const fixed = (draw, from = seed) => () => {
    const now = seed;
    seed = from;
    const same = draw();
    seed = now;
    return same;
  };
  const kinds = [() => words(1, 2), () => words(1, 2), figure, figure, () => link(value()), () => badge(words(1)), progress,
    () => words(1, 2) + small(words(1, 2)), fixed(() => icon(null, t.icon, `color:${vivid()}`))];
  const columns = Array.from({ length: Math.max(2, Math.floor(width / between(125, 190))) }, () => pick(...kinds));
  const ticked = chance(0.45);
  if (chance(0.6)) columns.push(fixed(pick(() => iconRow(whole(1, 3), 12), () => button(caption(), {}), link)));
  const pad = `padding:${whole(3, 13)}px 8px;text-align:left;white-space:nowrap;`;
  const rule = kit ? "" : pad + pick(`border-bottom:1px solid ${t.line}`, `border-bottom:1px solid ${t.line}`, `border:1px solid ${t.line}`, "");
  const head = kit ? "" : `;font-weight:${pick(700, 700, 400)};` + pick(`background:${t.shade(between(3, 12))}`, `color:${t.muted};font-size:.8em;text-transform:uppercase`, "font-weight:700");
  const [striped, sortable] = [!kit && chance(0.35), chance(0.25)];
  const first = (tag) => maybe(ticked, `<${tag} style="${rule};width:30px">${div("display:flex", tick(chance(0.25)))}</${tag}>`);
  const heading = () => `<th data-use="heading" style="${rule}${head}">${words(1)} ${maybe(sortable, icon(pick("up and down", "chevron up"), 12))}</th>`;
  const row = (i) => {
    const selected = chance(0.06);
    const ground = selected ? t.wash : maybe(striped && i % 2, t.shade(5));
    return `<tr style="background:${ground}">${first("td")}${columns.map((cell) => `<td style="${rule}">${cell()}</td>`).join("")}</tr>`;
  };
  return `<table class="${kit?.table || ""}" style="width:100%;border-collapse:collapse;color:inherit;font-size:inherit">
    <thead><tr>${first("th")}${times(columns.length, heading)}</tr></thead><tbody>${times(whole(2, 6), row)}</tbody></table>`;
}

function list() {
  const toggle = toggler(pick("switch", "switch", "checkbox", "radio"));
  const [start, tall] = [pick(() => "", () => "", icon, icon, avatar, toggle), chance(0.4)];
  const entry = make.entry();
  const end = pick(toggle, toggle, () => iconRow(2, 18), icon, () => small(value()) + icon("chevron right"), () => small(figure()),
    () => make.badge()(figure()), stepper, link, () => div("width:110px", entry("dropdown", {})));
  const style = flex(whole(8, 22), `padding:${whole(5, 16)}px 4px;${maybe(0.7, `border-bottom:1px solid ${theme.line}`)}`);
  return div("", times(whole(2, 5), () => div(style, start() + div("flex:1", div("", words(1, 3)) + maybe(tall, small())) + end())));
}

// Bands that open when pressed. They look like dropdowns and are not.
function accordion() {
  const t = theme;
  const [badge, tinted, tagged] = [make.badge(), chance(0.4), chance(0.4)];
  const [pad, gap] = [whole(6, 14), pick(0, 0, 8)];
  const band = (i, h = between(0, 360)) =>
    div(flex(10, `padding:${pad}px 10px;white-space:nowrap;border-radius:${gap && t.radius}px;${tinted ? `border:1px solid ${hsl(h, 70, 55)};background:${hsl(h, 70, 55, 0.1)}` : `border:1px solid ${t.line}`}`),
      maybe(tagged, badge(words(1))) + text("font-weight:700", words(1, 2)) + small(words(1, 3)) + div("flex:1") + maybe(0.4, icon()) + icon(pick("chevron down", "chevron down", "chevron up")));
  return stack(gap, times(whole(2, 4), band));
}

// Small cards side by side. They look like text areas and are not.
function tiles(width) {
  const t = theme;
  const edge = pick(`border:1px solid ${t.line}`, `border:1px solid ${t.border}`, shadow(), `background:${t.shade(between(3, 8))}`);
  const [pad, corner, foot] = [whole(8, 20), pick(() => "", icon, () => icon("dots"), () => text("", figure())), pick(link, link, stepper, progress, () => "", () => small(), buttons)];
  const body = pick(() => "", () => small(), () => div("font-size:1.6em", figure()));
  const one = () => div(`flex:1;min-width:0;overflow:hidden;padding:${pad}px;border-radius:${t.radius}px;background:${t.surface};${edge}`,
    stack(pad, div(flex(8, "justify-content:space-between"), text(`font-weight:${t.gap % 2 ? 700 : 400}`, words(1, 2)) + corner()) + body() + div("", foot())));
  return div("display:flex;gap:14px;padding:3px", times(Math.ceil(width / 280), one));
}

function stepper() {
  const [button, boxed] = [make.button(), chance(0.4)];
  const end = (meaning) => (boxed ? button(icon(meaning), { square: true }) : icon(meaning));
  return div(flex(whole(8, 18)), end("minus") + text("", whole(1, 12)) + end("plus"));
}

// A dropdown with no border: a value and a caret.
const picker = () => div(flex(whole(4, 40), "padding:5px 6px;white-space:nowrap"),
  text("", words(1, 2)) + icon(pick("chevron down", "up and down"), whole(10, 16)));

function menu(count = whole(3, 6), ink = theme.ink) {
  const t = theme;
  const [chosen, iconic, ringed] = [whole(0, count), chance(0.7), chance(0.25)];
  const active = pick(`background:${t.accent};color:#fff`, `background:${t.wash};color:${t.accent}`, "background:#8884", "background:#eee;color:#222",
    `box-shadow:inset 3px 0 ${t.accent};background:${t.wash};font-weight:700`, `color:${t.accent};font-weight:700`);
  const style = flex(whole(6, 16), `padding:${whole(5, 11)}px 12px;border-radius:${pick(0, t.radius, 30)}px;white-space:nowrap;color:${ink}`);
  const item = (i) => {
    const end = maybe(0.25, div("margin-left:auto;display:flex", pick(make.badge()(pick(whole(1, 40), words(1))), icon(pick("chevron right", "chevron down", "chevron left"), 14))));
    const inner = maybe(iconic, icon(ringed ? "circle" : null)) + span("", words(1, 2), `data-use="menu item"${flags({ selected: i === chosen })}`) + end;
    return maybe(0.1, div("padding:10px 12px;font-size:.8em;opacity:.6;text-transform:uppercase", words(1))) + div(style + maybe(i === chosen, active), inner);
  };
  return div("", times(count, item));
}

function tabs(width) {
  const [count, iconic] = [whole(2, Math.min(6, Math.max(3, width / 110))), chance(0.2)];
  const captions = Array.from({ length: count }, () => maybe(iconic, icon()) + span("", words(1)));
  return make.tabs()(captions, whole(0, count - 1));
}

function tabBar() {
  const [count, size] = [whole(3, 5), whole(20, 26)];
  const chosen = whole(0, count - 1);
  const tab = (i) => div(flex(3, `flex:1;flex-direction:column;font-size:${size / 2}px;color:${i === chosen ? theme.accent : theme.muted}`),
    icon(null, size) + span("", words(1)), `data-use="tab"${flags({ selected: i === chosen })}`);
  return div(flex(0, `padding:7px 0;border-top:1px solid ${theme.line};background:${theme.shade(pick(0, 4))}`), times(count, tab));
}

const prose = () => div(`line-height:${between(1.25, 1.7)}`, words(3, 16) + maybe(0.6, ` ${link()} `) + maybe(0.6, words(1, 9).toLowerCase() + "."));
const banner = (h = between(0, 360)) =>
  div(flex(10, `padding:${whole(8, 16)}px;border-radius:${theme.radius}px;${pick(`background:${hsl(h, 80, 50, 0.15)};border:1px solid ${hsl(h, 60, 50, pick(0, 0.6))}`, `background:${hsl(h, 85, 62)};color:#111`)}`),
    maybe(0.5, icon()) + div("flex:1", `${words(4, 8)}. ${maybe(0.5, link())}`) + maybe(0.6, icon("close")));
const hero = () => div(flex(8, `flex-direction:column;justify-content:center;height:${whole(70, 170)}px;color:#fff;background:${pick(photo(), photo(), `linear-gradient(${vivid()},${vivid()})`)}`),
  maybe(0.8, title(between(1.2, 3.4))) + maybe(0.5, text()) + maybe(0.3, make.button()(caption(), {})));
const crumbs = () => div(flex(8), times(whole(1, 3), () => link(words(1)) + pick(icon("chevron right", 12), text("", "/"))) + text("", words(1)));
const stat = () => stack(4, small(words(1, 2)) + div(`font-size:${between(1.4, 3)}em;font-weight:${pick(400, 700)}`, figure()) + maybe(0.5, progress()));
const tags = (badge = make.badge()) => div(flex(whole(4, 12), "flex-wrap:wrap"), maybe(0.5, text()) + times(whole(1, 4), () => badge(pick(words(1), words(1), whole(1, 99)))));
const ranged = () => stack(6, maybe(0.6, text()) + div(flex(10), maybe(0.3, icon()) + slider() + maybe(0.3, text("", figure()))));
const tools = (width) => div(flex(whole(10, 26), `padding:6px;${maybe(0.5, `border:1px solid ${theme.line}`)}`), maybe(0.3, picker()) + times(Math.ceil(width / 190), () => iconRow(whole(2, 4), whole(2, 12))));
const player = () => div(flex(0, "justify-content:space-around"), times(whole(3, 5), () =>
  chance(0.25) ? plain.button()(icon(null, 26), { square: true }, "width:56px;height:56px;border-radius:50%") : icon(null, whole(20, 36))));
const keys = () => div("display:grid;grid-template-columns:repeat(5,1fr)", times(10, () =>
  div(`height:${theme.height * 1.6}px;padding:3px;border:1px solid ${theme.line};margin:-1px 0 0 -1px;text-align:right;min-width:0`, div("", whole(1, 31)) +
    maybe(0.2, div(`background:${solid()};color:#fff;font-size:12px;border-radius:3px;padding:0 3px;text-align:left;white-space:nowrap;overflow:hidden`, words(1), 'data-face="button" data-use="button"')))));

const SECTIONS = [
  [form, 18], [choices, 13], [buttons, 12], [buttonGroup, 4], [table, 6], [list, 7], [tabs, 9], [prose, 4],
  [() => menu(), 1], [() => banner(), 3], [hero, 1.5], [crumbs, 1], [stat, 2], [() => tags(), 4], [ranged, 5], [tools, 4],
  [accordion, 2.5], [tiles, 4], [player, 1.5], [keys, 1.5], [chart, 6], [map, 1.5], [scatter, 1.2], [() => title(), 3], [() => link(), 1],
];
function section(width) {
  let draw = between(0, SECTIONS.reduce((sum, [, weight]) => sum + weight, 0));
  return SECTIONS.find(([, weight]) => (draw -= weight) <= 0)[0](width);
}
