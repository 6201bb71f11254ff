// Date pickers, calendars and spreadsheets.

// Weeks of [day, whether it is of this month].
function month() {
  const [lead, length] = [whole(0, 6), whole(28, 31)];
  const day = (n) => (n < 1 ? [30 + n, false] : n > length ? [n - length, false] : [n, true]);
  return several(Math.ceil((lead + length) / 7), (week) => several(7, (i) => day(7 * week + i + 1 - lead)));
}

function monthBar() {
  const name = title(between(1, 1.3), `${pick(...MONTH_NAMES)} ${whole(2019, 2028)}`, "white-space:nowrap");
  const [back, on] = [iconButton("chevron left"), iconButton("chevron right")];
  return line(8, pick(back + name + on, name + SPACER + back + on), `${APART}padding:6px 4px`);
}

function weekdays(letters, style, lead = "") {
  const monday = whole(0, 1);
  const name = (i) => label(DAYS[(i + monday) % 7].slice(0, letters), `flex:1;padding:4px;color:${theme.muted};${style}`, role("text", { heading: true }));
  return line(0, lead + times(7, name), "", role("row"));
}

function datePicker(side = Math.round(theme.size * between(2, 2.9))) {
  const t = theme;
  const [chosen, today, opening, round, others] = [whole(1, 28), whole(1, 28), pick(0, 0, whole(2, 12)), pick("50%", "50%", "4px", "0"), chance(0.7)];
  const day = ([n, isOwn]) => {
    const disabled = !isOwn || n < opening;
    const selected = !disabled && n === chosen;
    const look = selected ? `background:${t.accent};color:#fff` : disabled ? `color:${t.shade(32)}` : maybe(n === today, `border:1px solid ${t.accent}`);
    return line(0, maybe(isOwn || others, label(n)), `${CENTRED}${square(side)}border-radius:${round};${look}`, role("menu item", { selected, disabled }));
  };
  const weeks = each(month(), (week) => line(0, each(week, day), "", role("row")));
  const foot = maybe(0.35, line(8, textButton(pick("Today", "Clear", "Cancel")) + textButton(pick("OK", "Apply")), pick(APART, "justify-content:end")));
  return div(`width:${7 * side}px`, monthBar() + div("", weekdays(pick(1, 2, 2), "text-align:center;font-size:.9em") + weeks, role("table")) + foot);
}

function eventMaker() {
  const kind = pick("solid", "solid", "tinted", "dotted");
  return (more = "", h = pick(theme.accentHue, hue()), isTimed = chance(0.4)) => {
    const look = {
      solid: `background:${hsl(h, 65, 45 - glare(h))};color:#fff`,
      tinted: `background:${hsl(h, 70, theme.dark ? 25 : 87)};border-left:3px solid ${hsl(h, 70, 45)}`,
      dotted: `background:${hsl(h, 60, theme.dark ? 20 : 92)};border:1px solid ${hsl(h, 60, 50)}`,
    }[kind];
    const style = `${CUT}font-size:max(10px,.85em);padding:1px 4px;border-radius:3px;flex:none;${look};${more}`;
    return div(style, maybe(isTimed, clock() + " ") + meeting(), role("event") + part("button"));
  };
}

function calendar(width, height) {
  const [event, align, busy, today] = [eventMaker(), pick("left", "right", "center"), between(0.15, 0.5), whole(1, 28)];
  const cell = `flex:1;min-width:0;overflow:hidden;padding:3px;${rule("left")}${rule("top")}`;
  const day = ([n, isOwn]) => stack(2, label(n, `text-align:${align};${maybe(!isOwn, `color:${theme.shade(32)}`)}`, role("text", { disabled: !isOwn })) +
    times(chance(busy) ? pick(1, 1, 2) : 0, () => event()), cell + maybe(isOwn && n === today, `background:${theme.wash}`));
  const weeks = () => weekdays(3, `text-align:${align}`) + each(month(), (week) => pane(each(week, day), "display:flex", role("row")));
  const [first, hourPx] = [whole(6, 9), whole(40, 64)];
  const hours = Math.floor((height - 70) / hourPx);
  const lines = `background:linear-gradient(${theme.line} 1px,#0000 0) 0 0/100% ${hourPx}px`;
  const booked = () => times(whole(0, 3), () => event(`margin-top:${(hourPx * whole(1, 5)) / 2}px;height:${(hourPx * whole(1, 4)) / 2}px`));
  const scale = div("width:48px;flex:none", times(hours, (i) => small(`${first + i}:00`, `height:${hourPx}px`)));
  const days = () => weekdays(3, "text-align:center", div("width:48px")) + panes(scale + times(7, () => stack(0, booked(), cell + lines)));
  const bar = width > 560 ? line(12, button("Today") + div("width:240px", monthBar()) + SPACER + buttonGroup("words")) : monthBar();
  return stack(8, bar + stack(0, pick(weeks, weeks, days)(), `flex:1;min-height:0;${rule()}${rule("right")}`, role("table")), `height:${height}px`);
}

function spreadsheet(width, height) {
  const t = theme;
  const rowPx = Math.round(t.size * between(1.7, 2.3));
  const widths = several(Math.ceil(width / t.size / 7), () => Math.round(t.size * between(7, 11)));
  const kinds = widths.map((_, i) => (i ? pick(count, price, date, status, city, count) : pick(firstName, goods, city)));
  const [rows, filled, across, atRow, atColumn] = [Math.ceil(height / rowPx), whole(3, 22), whole(2, 7), whole(0, 8), whole(0, 4)];
  const box = (w) => `width:${w}px;height:${rowPx}px;flex:none;overflow:hidden;padding:0 4px;border:solid ${t.shade(17)};border-width:0 1px 1px 0;`;
  const margin = `${CENTRED}background:${t.shade(pick(4, 7, 10))};color:${t.muted};`;
  const head = (text, w, isLit) => line(0, label(text), box(w) + margin + maybe(isLit, `background:${t.wash}`), role("text", { heading: true }));
  const top = pick(BOLD, `${BOLD}background:${t.wash};`, "");
  const cell = (r, c) => {
    const isFilled = r < filled && c < across && chance(0.93);
    const selected = r === atRow && c === atColumn;
    const look = maybe(!r && c < across, top) + maybe(r > 0 && [count, price].includes(kinds[c]), "justify-content:end;") +
      maybe(selected, `box-shadow:inset 0 0 0 2px ${t.accent}`);
    return line(0, maybe(isFilled, label(r ? kinds[c]() : column())), box(widths[c]) + look, role("text", { selected }) + part("cell"));
  };
  const letters = line(0, head("", 38) + each(widths, (w, c) => head(String.fromCharCode(65 + c), w, c === atColumn)), "", role("row"));
  const row = (r) => line(0, head(r + 1, 38, r === atRow) + each(widths, (_, c) => cell(r, c)), "", role("row"));
  const entry = (text, style) => line(0, label(text, "", VALUE), `height:${rowPx}px;padding:0 6px;border:1px solid ${t.border};${style}`, faced("field"));
  const formula = line(8, entry(String.fromCharCode(65 + atColumn) + (atRow + 1), "width:70px") + iconButton() + entry(pick("=SUM(B2:B9)", value()), "flex:1"), "padding:4px");
  const sheets = line(8, iconButton("plus") + plain.tabs()(several(3, (i) => label(`Sheet${i + 1}`)), whole(0, 2)), rule("top"));
  return stack(0, maybe(0.7, formula) + pane(letters + times(rows, row), "", role("table")) + maybe(0.6, sheets), `height:${height}px;background:${t.surface}`);
}
