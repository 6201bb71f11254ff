// The things that pages are made of.

const usable = () => ({ disabled: chance(0.12) });
const caption = (text = action()) => maybe(0.22, icon()) + label(text);
const button = (text = action(), more = "") => make.button()(caption(text), {}, more);
const filledButton = (text = action(), more = "") => line(6, label(text),
  `${CENTRED}flex:none;height:${theme.height}px;padding:0 1.2em;border-radius:${theme.radius}px;background:${theme.accent};color:#fff;${more}`, faced("button"));
const textButton = (text = action(), style = "") => label(text, `color:${theme.accent};padding:4px;${style}`, role("button"));
const progress = () => div(`height:${whole(4, 12)}px;min-width:70px;border-radius:${pick(0, 9)}px;
  background:linear-gradient(90deg,${solid()} ${whole(10, 95)}%,${theme.shade(14)} 0)`, "", part("shape"));

// A kit may draw a toggle with pseudo-elements, so its box is a wrapper's.
function toggler(face) {
  const draw = make[face]();
  return (checked = chance(0.45)) => {
    const state = { checked, disabled: chance(0.04) };
    return div(`flex:none;display:flex;padding:2px;${faded(state)}`, draw(state), part(face) + flags(state));
  };
}
const slider = (more = "") => line(0, make.slider()(), `flex:1;min-height:14px;${more}`, part("slider"));

function searchBox(style = "", prompt = pick("Search", hint()), isTyped = chance(0.2)) {
  const t = theme;
  const look = pick(`background:${t.shade(9)}`, `background:${t.surface};border:1px solid ${t.border}`);
  const text = label(isTyped ? product() : prompt, `flex:1;overflow:hidden;color:${isTyped ? t.ink : t.muted}`, VALUE);
  const inner = maybe(0.85, icon("search", t.size * 1.15)) + text + maybe(0.25, iconButton(isTyped ? "close" : pick("mic", "filter"), t.size));
  const box = `height:${Math.round(t.size * 2.3)}px;padding:0 10px;color:${t.muted};border-radius:${pick(t.radius, 10, 99)}px;`;
  return line(7, inner, `${box}${look};${style}`, faced("field", { blank: !isTyped }));
}

function iconRow(length, gap = whole(2, 16), isBoxed = chance(0.2)) {
  const boxed = make.button();
  const tally = () => plain.badge()(whole(1, 19), `position:absolute;left:62%;top:-5px;font-size:10px;line-height:1.4;padding:0 4px`);
  const counted = () => div("position:relative;margin-right:6px", iconButton(pick("bell", "cart", "mail")) + tally());
  return line(gap, times(length, () => (isBoxed ? boxed(icon(), { square: true }) : chance(0.08) ? counted() : iconButton())), "flex:none");
}

function buttons() {
  const draw = make.button();
  if (chance(0.15)) return stack(theme.gap, times(whole(1, 2), () => draw(caption(), usable(), "width:100%")));
  const one = () => (chance(0.12) ? draw(icon(), { square: true }) : draw(caption(), usable()));
  return line(whole(3, 16), times(whole(1, 4), one), `flex-wrap:wrap;justify-content:${pick("start", "start", "end", "center")}`);
}

function buttonGroup(kind = pick("words", "icons", "pages", "pages")) {
  const t = theme;
  const length = whole(2, kind === "words" ? 3 : 6);
  const [chosen, gap, rest] = [whole(0, length - 1), pick(0, 0, 4), maybe(kind === "words" || chance(0.7), `border:1px solid ${t.border}`)];
  const lit = pick(`background:${t.accent};color:#fff`, `background:${t.wash};color:${t.accent};border:1px solid`);
  const cell = (inner, state) => line(0, inner, `height:${t.height * 0.9}px;padding:0 10px;margin-left:-1px;border-radius:${gap}px;
    ${state.selected ? lit : rest};${faded(state)}`, faced("button", state));
  const one = (i) => cell({ words: label(place()), icons: icon(), pages: label(i + 1) }[kind], { selected: i === chosen });
  const ends = pick([label("Previous"), label("Next")], [icon("chevron left", t.size), icon("chevron right", t.size)]);
  if (kind !== "pages") return line(gap, times(length, one), "padding-left:1px");
  return line(gap, cell(ends[0], { disabled: !chosen }) + times(length, one) + cell(ends[1], {}), "padding-left:1px");
}

// What draws one labelled entry.
function asker(where = pick("above", "above", "above", "above", "left", "none", kit ? "above" : "notch")) {
  const entry = make.entry();
  const [type, colon, near, align] = [`font-size:${pick(0.9, 1)}em;font-weight:${pick(400, 700)};`, maybe(0.2, ":"), whole(3, 8), pick("left", "right")];
  return (face = pick("field", "field", "field", "field", "field", "dropdown", "dropdown", "text area"), [name, typed] = question()) => {
    const state = chance(0.1) ? { invalid: true } : { disabled: chance(0.08) };
    if (face === "dropdown" && typed[0] === "•") [name, typed] = ["Country", city()];
    const text = name + colon + maybe(0.15, span(`color:${theme.error}`, " *"));
    const tint = state.invalid ? theme.error : theme.muted;
    const notch = label(text, `position:absolute;left:8px;top:-9px;padding:0 4px;font-size:12px;color:${tint};background:${theme.surface}`);
    const control = entry(face, state, { typed, notch: maybe(where === "notch", notch), ...(where === "none" && { prompt: name }) });
    const inner = {
      above: stack(near, div(type, text) + control),
      left: line(10, div(`${type}width:33%;text-align:${align}`, text) + div("flex:1;min-width:0", control)),
    }[where];
    const complaint = pick("This field is required", `Enter a valid ${name.toLowerCase()}`, "Too short");
    const note = state.invalid ? maybe(0.8, small(complaint, `color:${theme.error}`)) : maybe(0.1, small());
    const indent = maybe(where === "left", "margin-left:calc(33% + 10px)");
    return div(`flex:1;min-width:0;${maybe(where === "notch", "padding-top:8px")}`, div("", inner || control, role(face)) + div(indent, note));
  };
}

function form(width, rows = whole(1, 3)) {
  const ask = asker();
  const across = whole(1, Math.max(1, Math.floor(width / 240)));
  const attached = () => line(pick(0, 0, 8), div("flex:1;min-width:0", make.entry()("field")) + make.button()(pick(icon("search"), caption())));
  return stack(theme.gap + 4, times(rows, () => div("display:flex;gap:16px", times(across, () => ask()))) + maybe(0.15, attached()));
}

function choices(_, face = pick("checkbox", "checkbox", "radio", "switch")) {
  const toggle = toggler(face);
  const [gap, length, name] = [whole(2, 10), whole(2, 4), pick(option, option, place, city)];
  const chosen = whole(0, length);
  const mark = (i) => (face === "radio" ? toggle(i === chosen) : toggle());
  const after = (i) => line(gap, mark(i) + div("", name()), "", role(face));
  const apart = (i) => line(gap, div("", name()) + mark(i), APART, role(face));
  const layout = pick(() => stack(whole(0, 12), times(length, after)), () => stack(whole(4, 16), times(length, face === "switch" ? apart : after)),
    () => line(16, times(length, after), "flex-wrap:wrap"));
  return stack(6, maybe(0.35, title(1)) + layout());
}

function table(width, rows = whole(2, 7), isBare = false) {
  const t = theme;
  const [tick, badge] = [toggler(pick("checkbox", "checkbox", "checkbox", "switch")), make.badge()];
  const wordy = [["Name", person], ["City", city], ["Price", price], ["Qty", count], ["Date", date], ["Status", status], [column(), figure], ["Item", goods]];
  const rich = [["ID", () => link(code())], ["Status", () => badge(status())], ["Progress", progress], ["Email", email], ["Owner", () => link(person())],
    ["Product", () => label(product()) + small(code())], ["User", () => line(8, avatar(26, "photo") + label(person()))]];
  const length = isBare ? 3 : Math.max(2, Math.floor(width / t.size / between(10, 14)));
  const columns = several(length, () => pick(...wordy, ...(isBare ? [] : rich)));
  const tools = pick(() => iconRow(whole(1, 3), 6, false), () => line(0, button()), () => line(10, link("Edit") + link("Delete")))();
  if (!isBare && width > 380 && chance(0.6)) columns.push([maybe(0.6, "Actions"), () => tools]);
  const [ticked, striped, sortable] = several(3, () => !isBare && chance(0.35));
  const edge = pick(rule(), rule(), outline(), "", maybe(isBare, " "));
  const cell = kit?.table ? "white-space:nowrap;" : `padding:${whole(3, 12)}px 8px;text-align:left;white-space:nowrap;${maybe(!isBare, edge)}`;
  const head = kit?.table ? "" : pick(`background:${t.shade(between(4, 12))}`, `color:${t.muted};font-size:.85em;text-transform:uppercase`, BOLD);
  const first = (tag, style) => maybe(ticked, `<${tag} style="width:30px;${style}">${div("display:flex", tick(chance(0.25)))}</${tag}>`);
  const heading = ([name]) => `<th style="${cell}${head}">${line(4, label(name) + maybe(sortable && !!name, icon(pick("up and down", "chevron up"), 12)),
    "", role("text", { heading: true }))}</th>`;
  const row = (i, selected = !isBare && chance(0.08)) => {
    const ground = selected ? `background:${t.wash}` : maybe(!kit && striped && i % 2, `background:${t.shade(5)}`);
    return `<tr ${role("row", { selected })}>${first("td", cell + ground)}${each(columns, ([, draw]) => `<td style="${cell}${ground}">${draw()}</td>`)}</tr>`;
  };
  const style = "width:100%;margin:0;border-collapse:collapse;color:inherit;font-size:inherit";
  return div("overflow:hidden", `<table class="${kit?.table || ""}" ${role("table")} style="${style}">
    <thead><tr ${role("row")}>${first("th", cell + head)}${each(columns, heading)}</tr></thead><tbody>${times(rows, row)}</tbody></table>`);
}

// Rows of a title, perhaps with a line under it, between a start and an end.
function list(width, rows = whole(2, 5)) {
  const face = pick("switch", "switch", "checkbox", "radio");
  const [toggle, entry, badge, same, tall] = [toggler(face), make.entry(), make.badge(), button(), chance(0.45)];
  const [kind, look] = [pick("toggle first", "toggle last", "dropdown", "plain", "plain", "plain"), pick("photo", "initials")];
  const start = pick(() => "", () => "", () => icon(), () => avatar(36, look));
  const end = pick(() => iconRow(2, 8, false), () => iconButton("dots"), () => small(value()) + icon("chevron right"), () => small(figure()),
    () => badge(status()), stepper, () => link(action()), () => same, () => label(price(), BOLD));
  const [gap, style, name] = [whole(8, 18), `padding:${whole(5, 14)}px 4px;${maybe(0.7, rule())}`, pick(topic, person, product)];
  const row = () => {
    const own = kind === "plain" ? "" : scattered(kind === "dropdown" ? kind : face);
    const middle = pane(div("", own ? option() : name(), own) + maybe(tall, small()));
    const inner = {
      "toggle first": () => div("", toggle(), own) + middle + end(),
      "toggle last": () => start() + middle + div("", toggle(), own),
      dropdown: () => middle + div("width:130px", entry("dropdown", {}, { typed: status() }), own),
      plain: () => start() + middle + end(),
    }[kind]();
    return line(gap, inner, style, role("row"));
  };
  return div("", times(rows, row));
}

// Bands that open when pressed. They look like dropdowns and are not.
function accordion() {
  const [pad, gap, look] = [whole(6, 14), pick(0, 0, 8), pick(outline(), rule(), `background:${theme.shade(7)}`)];
  const band = (open) => line(10, label(topic(), BOLD) + icon(open ? "chevron up" : "chevron down"), `${APART}padding:${pad}px 10px;${look}`, faced("button")) +
    maybe(open, div("padding:8px 10px", paragraph(2)));
  return stack(gap, times(whole(2, 4), () => band(chance(0.2))));
}

// Small cards side by side. They look like text areas and are not.
function tiles(width) {
  const [look, pad] = [sheet(), whole(8, 18)];
  const corner = pick(() => "", () => icon(), () => iconButton("dots"), () => appIcon(30));
  const foot = pick(() => link(action()), progress, () => "", () => small(), () => line(0, button()));
  const body = pick(() => small(sentence()), () => label(figure(), "font-size:1.6em"), () => label(price(), "font-size:1.8em;" + BOLD));
  const one = () => stack(pad / 2, line(8, title(1, place()) + corner(), APART) + body() + div("", foot()), `overflow:hidden;padding:${pad}px;${look}`, role("card"));
  const across = Math.max(1, Math.floor(width / between(170, 260)));
  return grid(across, 14, times(across, one), "padding:3px");
}

function stepper() {
  const look = pick("", `border:1px solid ${theme.border};border-radius:${pick(4, 99)}px`);
  return line(whole(8, 14), iconButton("minus", theme.size, look) + label(whole(1, 12)) + iconButton("plus", theme.size, look));
}

// A dropdown with no border: a value and a caret.
const picker = (text = place(), style = "") =>
  line(whole(4, 12), label(text, "", VALUE) + icon(pick("chevron down", "caret down"), theme.size), `${APART}flex:none;padding:3px 6px;${style}`, faced("dropdown"));

function menu(length = whole(3, 6)) {
  const t = theme;
  const [chosen, iconic, badge] = [whole(0, length), chance(0.7), plain.badge()];
  const active = pick(`background:${t.accent};color:#fff`, `background:${t.wash};color:${t.accent}`, "background:#8884", "background:#ddd;color:#222",
    `box-shadow:inset 3px 0 ${t.accent};background:${t.wash};${BOLD}`, `color:${t.accent};${BOLD}`);
  const [gap, style] = [whole(6, 16), `padding:${whole(4, 11)}px 12px;border-radius:${pick(0, t.radius, 30)}px;`];
  const item = (i, selected = i === chosen) => {
    const end = maybe(0.2, SPACER + (chance(0.5) && !selected ? badge(count()) : icon(pick("chevron right", "chevron down"), 14)));
    const group = label(place(), `padding:10px 12px 4px;font-size:max(10px,.8em);color:${t.muted};text-transform:uppercase`, role("text", { heading: true }));
    return maybe(0.1, group) + line(gap, maybe(iconic, icon()) + label(place()) + end, style + maybe(selected, active), role("menu item", { selected }));
  };
  return div("", times(length, item));
}

function tabs(width, kind) {
  const [length, iconic] = [whole(2, Math.min(6, Math.max(2, width / theme.size / 8))), chance(0.2)];
  return make.tabs(kind)(several(length, () => maybe(iconic, icon()) + label(place())), whole(0, length - 1));
}

function chips(length = whole(3, 6)) {
  const [chosen, radius, rest] = [whole(0, 2), pick(8, 99), pick(`border:1px solid ${theme.border}`, `background:${theme.shade(11)}`)];
  const lit = pick(`background:${theme.accent};color:#fff`, `background:${theme.ink};color:${theme.surface}`, `background:${theme.wash};color:${theme.accent}`);
  const chip = (i) => line(4, label(place()), `flex:none;padding:5px 13px;font-size:.92em;border-radius:${radius}px;${i === chosen ? lit : rest}`,
    faced("button", { selected: i === chosen }));
  return line(8, times(length, chip), "overflow:hidden;flex:none");
}

function banner() {
  const h = between(0, 360);
  const look = pick(`background:${hsl(h, 80, 50, 0.15)};border:1px solid ${hsl(h, 60, 50, pick(0, 0.6))}`, `background:${hsl(h, 85, 72)};color:#111`);
  const message = div("flex:1", `${maybe(0.3, `<b>${pick("Note", "Error", "Success", "Warning")}: </b>`)}${sentence()} ${maybe(0.4, link(action(), "text-decoration:underline"))}`);
  const inner = maybe(0.5, icon(pick("info", "check", "warning"))) + message + maybe(0.6, iconButton("close"));
  return line(10, inner, `padding:${whole(8, 16)}px;border-radius:${theme.radius}px;${look}`, role("banner"));
}

const prose = (links = whole(0, 2)) => div(`line-height:${between(1.3, 1.7)}`,
  phrase(3, 16) + times(links, () => ` ${link(words(1, 3))} ${words(2, 9)}`) + ". " + maybe(0.4, paragraph(2)));
const links = (length, name = place, style = theme.link, mark = pick("", "", "|", "·", "/")) =>
  line(mark ? whole(4, 8) : whole(10, 24), several(length, () => link(name(), style)).join(mark && separator(mark)), "white-space:nowrap;overflow:hidden");
function crumbs() {
  const mark = pick(div("opacity:.6", icon("chevron right", 12).replace(part("icon"), ""), DECOR), separator("/"), separator("›"), separator(">"));
  return line(whole(5, 10), times(whole(1, 3), () => link(place()) + mark) + label(place()), "white-space:nowrap;width:fit-content", role("breadcrumb"));
}
const stat = () => stack(4, small(topic()) + label(figure(), `font-size:${between(1.4, 3)}em;font-weight:${pick(400, 700)}`) + maybe(0.4, progress()));
const tags = (badge = make.badge()) => line(whole(4, 10), times(whole(1, 4), () => badge(pick(status, status, place, count)())), "flex-wrap:wrap");
function ranged() {
  const own = scattered("slider");
  const name = maybe(0.7, label(pick("Volume", "Brightness", "Opacity", "Zoom", "Price", "Speed", "Size"), "", own));
  const track = div("display:flex;flex:1", slider(), own) + maybe(0.4, label(count()));
  return div(`max-width:${whole(200, 520)}px`, pick(stack(6, name + line(10, track)), line(10, name + track)));
}
const tools = (width) => line(whole(10, 22), maybe(0.3, picker()) + times(Math.ceil(width / 220), () => iconRow(whole(2, 4), whole(2, 10))),
  `padding:6px;overflow:hidden;${maybe(0.5, outline())}`, role("toolbar"));

const section = (width) => weighted([
  [form, 17], [choices, 12], [buttons, 11], [() => buttonGroup(), 4], [table, 7], [list, 8], [tabs, 8], [() => prose(), 4], [() => menu(), 1],
  [banner, 3], [crumbs, 1.5], [stat, 2], [() => tags(), 3], [ranged, 4], [tools, 3], [accordion, 2], [tiles, 4], [chart, 7], [map, 1.5],
  [() => title(), 3], [() => links(whole(2, 4)), 2], [() => chips(), 1.5], [() => datePicker(), 1],
])(width);
