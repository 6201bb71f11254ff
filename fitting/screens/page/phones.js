// Apps of phones and tablets, in the manner of iOS or of Android: `theme.isApple` says which.

const statusBar = (style = "") => line(5, label(`${whole(1, 12)}:${whole(10, 59)}`, BOLD) + maybe(!theme.isApple, times(whole(0, 3), () => icon(null, 14))) + SPACER +
  icon("signal", 15) + icon("wifi", 15) + maybe(0.4, label(`${whole(5, 100)}%`)) + icon("battery", 19),
`flex:none;font-size:14px;height:${theme.isApple ? pick(22, 44, 50) : whole(24, 34)}px;padding:0 ${whole(10, 26)}px;${style}`, IDLE);

function systemKeys() {
  if (theme.isApple || chance(0.5)) return line(0, div("width:130px;height:5px;border-radius:3px;background:currentColor"), `${CENTRED}flex:none;height:22px`, IDLE);
  const keys = label("◁") + label("○") + label("□");
  return line(0, keys, `flex:none;height:44px;justify-content:space-evenly;font:20px 'DejaVu Sans';${pick("background:#000;color:#ddd", "")}`, IDLE);
}

function navigationBar(name = topic()) {
  const t = theme;
  if (!t.isApple) {
    const look = pick("", "", `background:${hsl(t.accentHue, 65, 38)};color:#fff`);
    const inner = maybe(0.85, iconButton(pick("arrow left", "arrow left", "menu", "close"), 24)) + pane(title(between(1.15, 1.4), name, CUT)) +
      times(whole(0, 2), () => iconButton(pick("search", null), 24)) + maybe(0.6, iconButton("dots", 24));
    return statusBar(look) + line(16, inner, `flex:none;height:56px;padding:0 12px;${look}`, role("header"));
  }
  const isLarge = chance(0.4);
  const back = line(0, icon("chevron left", 24) + maybe(0.8, label(pick("Back", place()))), "", role("button"));
  const left = pick(back, back, back, textButton(pick("Cancel", "Edit")), "");
  const right = pick(textButton(pick("Done", "Edit", "Save", "Next"), BOLD), times(whole(1, 2), () => iconButton(null, 23)), "");
  const side = (inner, style = "") => line(10, inner, `flex:1;color:${t.accent};${style}`);
  const bar = line(6, side(left) + maybe(!isLarge, title(1, name, `${BOLD}${CUT}max-width:45%`)) + side(right, "justify-content:end"), "height:44px;padding:0 10px");
  return statusBar() + div(`flex:none;${maybe(!isLarge, rule())}`, bar + maybe(isLarge, title(2, name, `${BOLD}${CUT}padding:0 16px 8px`)), role("header"));
}

function tabBar() {
  const t = theme;
  const [length, size, captioned, pilled] = [whole(3, 5), whole(22, 27), chance(0.85), !t.isApple && chance(0.5)];
  const chosen = whole(0, length - 1);
  const tab = (i, selected = i === chosen) => {
    const tally = maybe(0.08, plain.badge()(whole(1, 9), "position:absolute;left:56%;top:-4px;font-size:10px;padding:0 5px;border-radius:9px"));
    const glyph = div(maybe(pilled, `padding:3px 18px;border-radius:16px;${maybe(selected, `background:${t.wash}`)}`), icon(null, size));
    return stack(2, glyph + maybe(captioned, label(place(), `font-size:${t.isApple ? 10.5 : 12}px`)) + tally,
      `position:relative;flex:1;align-items:center;color:${selected ? t.accent : t.muted}`, role("tab", { selected }));
  };
  return line(0, times(length, tab), `flex:none;padding:8px 0 6px;${rule("top")}background:${t.shade(pick(0, 4))}`, role("footer"));
}

function keyboard() {
  const t = theme;
  const [isUpper, isFlat, height] = [chance(0.4), !t.isApple && chance(0.35), whole(38, 45)];
  const key = (inner, grow = 1, shade = t.dark ? 30 : 0) => line(0, inner, `${CENTRED}flex:${grow};height:${height}px;border-radius:6px;` +
    maybe(!isFlat || grow > 2, `background:${t.shade(shade)};box-shadow:0 1px #0004`), faced("button"));
  const letters = (text) => each([...text], (letter) => key(label(isUpper ? letter.toUpperCase() : letter, "font-size:22px")));
  const special = (inner, grow = 1.4) => key(inner, grow, t.dark ? 18 : 27);
  const guesses = maybe(0.5, line(0, times(3, () => label(word(), "", role("button"))), "justify-content:space-around;height:28px"));
  return stack(10, guesses + line(6, letters("qwertyuiop")) + line(6, letters("asdfghjkl"), "padding:0 5%") +
    line(6, special(icon("arrow up", 20)) + letters("zxcvbnm") + special(icon("backspace", 22))) +
    line(6, special(label(pick("123", "?123"))) + special(icon(null, 20)) + key(label(pick("space", "English")), 5) + special(label(pick("return", "Go", "Search")), 2.4)),
  `flex:none;padding:8px 4px;background:${t.shade(t.dark ? 9 : 15)}`, role("card"));
}

function settings() {
  const t = theme;
  const [isInset, described, pad] = [chance(t.isApple ? 0.7 : 0.25), t.isApple ? 0.08 : pick(0.2, 0.9), whole(8, 13)];
  const mark = pick(() => "", () => (t.isApple ? appIcon(29) : icon(null, 24)), () => (t.isApple ? appIcon(29) : appIcon(36, "50%")), () => icon(null, 22, `color:${t.accent}`));
  const toggles = { switch: toggler("switch"), checkbox: toggler("checkbox"), radio: toggler("radio") };
  const row = (kind, isLast) => {
    const own = scattered(toggles[kind] ? kind : "menu item");
    const middle = pane(div("", option(), own) + maybe(described, small(phrase(2, 7))));
    const onward = maybe(0.4, label(pick("On", "Off", status(), city()), quiet())) + maybe(t.isApple, icon("chevron right", 16, `color:${t.shade(35)}`));
    const inner = toggles[kind] ? mark() + middle + div("", toggles[kind](), own) : div("display:contents", mark(), own) + middle + onward;
    return line(t.isApple ? 12 : 18, inner, `min-height:44px;margin-left:16px;padding:${pad - 3 * t.isApple}px 16px ${pad - 3 * t.isApple}px 0;${maybe(t.isApple && !isLast, rule())}`, role("row"));
  };
  const group = () => {
    const [length, other] = [whole(1, 5), t.isApple ? "switch" : pick("switch", "switch", "checkbox", "radio")];
    const type = t.isApple ? `${quiet()}text-transform:uppercase;font-weight:400` : `color:${t.accent}`;
    const look = maybe(isInset || t.isApple, `background:${t.dark ? t.shade(10) : t.surface};`) + maybe(isInset, "margin:0 16px;border-radius:11px");
    const rows = times(length, (i) => row(pick("onward", other), i === length - 1)) + maybe(0.1, div("padding:12px 16px", ranged()));
    return stack(6, maybe(0.6, title(0.82, place(), `padding:0 ${isInset ? 32 : 16}px;${type}`)) + div(look, rows, maybe(isInset, role("card"))) +
      maybe(0.2, small(sentence(), "padding:0 24px")));
  };
  const ground = maybe((isInset || t.isApple) && !t.dark, `background:${t.shade(6)}`);
  return pane(stack(whole(14, 28), maybe(0.3, searchBox("margin:0 16px")) + times(7, group), "padding:12px 0"), ground, SCROLLED);
}

function inbox(width) {
  const [look, side, lines, ruled, badge] = [pick("photo", "photo", "initials"), whole(38, 54), pick(1, 1, 2), maybe(0.6, rule()), plain.badge()];
  const [name, start] = pick([person, () => avatar(side, look)], [person, () => avatar(side, look)], [product, () => picture(`${square(side)}border-radius:6px`)], [brand, () => appIcon(side)]);
  const get = button(pick("Follow", "Get", "Open", "Add"), "height:30px");
  const end = pick(() => stack(4, small(pick(clock, ago)()) + maybe(0.3, badge(whole(1, 20))), "align-items:end;flex:none"), () => iconButton("dots", 20), () => get,
    () => label(price(), BOLD), () => small(clock()) + iconButton("star", 20));
  const row = () => line(12, start() + pane(div(BOLD + CUT, name()) + times(lines, () => small(phrase(2, 9), CUT))) + end(), `padding:9px 0;${ruled}`, role("row"));
  return padded(maybe(0.5, searchBox()) + pick("", chips(), tabs(width)) + div("", times(14, row)));
}

const padded = (inner) => pane(stack(theme.gap + 4, inner, "padding:12px 16px"), "", SCROLLED);

function chat() {
  const [radius, stamped] = [whole(8, 20), chance(0.4)];
  const bubble = (isMine = chance(0.45)) => div(`flex:none;max-width:76%;padding:8px 12px;border-radius:${radius}px;align-self:${isMine ? "end" : "start"};
    ${isMine ? `background:${theme.accent};color:#fff` : `background:${theme.shade(10)}`}`,
  div("", pick(sentence, phrase, paragraph)()) + maybe(stamped, label(clock(), "font-size:11px;opacity:.75;text-align:right")), role("card"));
  const thread = times(whole(4, 11), () => maybe(0.12, small(date(), "text-align:center")) + (chance(0.08) ? picture("width:190px;height:140px;border-radius:14px") : bubble()));
  const entry = line(0, label(pick("Message", "Type a message", "Write a reply..."), quiet(), VALUE),
    `flex:1;height:38px;padding:0 14px;border-radius:19px;${pick(`border:1px solid ${theme.border}`, `background:${theme.shade(9)}`)}`, faced("field", { blank: true }));
  return pane(thread, "display:flex;flex-direction:column;justify-content:end;gap:8px;padding:12px") +
    line(8, iconButton("plus", 24) + entry + maybe(0.5, iconButton("mic", 22)) + pick(roundButton("send", 38), iconButton("send", 24)), "padding:8px", role("toolbar"));
}

function feed() {
  const counted = chance(0.5);
  const reaction = (meaning) => (counted ? line(5, icon(meaning, 20) + label(count()), quiet(), role("button")) : iconButton(meaning, 24));
  const story = () => stack(3, avatar(58, "photo") + label(firstName(), "font-size:12px"), "align-items:center", role("button"));
  const post = () => stack(9, line(10, avatar(38) + pane(div(BOLD, person()) + small(ago())) + iconButton("dots", 20)) + maybe(0.8, prose(whole(0, 1))) +
    maybe(0.6, picture(`height:${whole(150, 280)}px;border-radius:${theme.radius}px`)) + line(20, each(["heart", "chat", "share"], reaction) + SPACER + iconButton(null, 21)),
  `padding-bottom:12px;${rule()}`, role("card"));
  return padded(maybe(0.4, line(14, times(6, story))) + times(5, post));
}

function player() {
  const keys = iconButton(null, 22) + iconButton("previous", 32) + pick(roundButton(pick("play", "pause"), 66), iconButton(pick("play", "pause"), 48)) + iconButton("next", 32) + iconButton(null, 22);
  const song = line(8, pane(title(1.35, phrase(1, 3), CUT) + div(quiet(), person())) + iconButton("heart", 24));
  return pane(picture("flex:0 1 330px;border-radius:10px") + song + stack(4, line(0, slider()) + line(0, small("1:07") + small(`-${whole(1, 5)}:${whole(10, 59)}`), APART)) +
    line(0, keys, APART) + iconRow(3, 80, false).replace("flex:none", CENTRED), "display:flex;flex-direction:column;justify-content:space-evenly;gap:12px;padding:12px 26px");
}

function keypad(width) {
  const isSum = chance(0.5);
  const keys = isSum ? listed("AC, ±, %, ÷, 7, 8, 9, ×, 4, 5, 6, −, 1, 2, 3, +, 00, 0, ⌫, =") : [..."123456789*0#"];
  const [side, radius, isFlat, sizePx] = [whole(60, 78), pick("50%", "50%", "12px", "0"), chance(0.25), whole(22, 34)];
  const key = (text, i) => line(0, text === "⌫" ? icon("backspace", sizePx) : label(text), `${CENTRED}height:${side}px;font-size:${sizePx}px;border-radius:${radius};
    ${maybe(radius === "50%", `width:${side}px;margin:auto`)};${isSum && i % 4 === 3 ? `background:${theme.accent};color:#fff` : maybe(!isFlat, `background:${theme.shade(13)}`)}`, faced("button"));
  const shown = label(isSum ? whole(0, 99999).toLocaleString("en") : `555 ${whole(100, 9999)}`, `font-size:${whole(34, 60)}px;text-align:${isSum ? "right" : "center"}`);
  return pane(shown + grid(isSum ? 4 : 3, radius === "0" ? 2 : 12, each(keys, key)) + maybe(!isSum, line(0, roundButton("phone", side, "background:#2b5;color:#fff"), CENTRED)),
    `display:flex;flex-direction:column;justify-content:end;gap:14px;padding:16px ${Math.max(isSum ? 16 : 44, (width - 380) / 2)}px`);
}

function profile(width) {
  const tally = (name) => stack(0, label(count(), `${BOLD}font-size:1.2em`) + small(name), "align-items:center");
  return padded(line(0, avatar(whole(70, 96), "photo") + each(["Posts", "Followers", "Following"], tally), APART) + title(1.15, person()) + prose(1) +
    grid(2, 8, filledButton("Follow") + button("Message")) + tabs(width, "line") + grid(3, 3, times(12, () => picture("aspect-ratio:1"))));
}

const welcome = () => pane(SPACER + line(0, pick(colourIcon(whole(70, 130)), picture(`${square(220)}border-radius:20px`), icon(null, 80, `color:${theme.accent}`)), CENTRED) +
  title(between(1.5, 2.3), phrase()) + div(quiet(), paragraph(2)) + SPACER + filledButton(action(), "height:50px") + maybe(0.7, pick(textButton(), button())),
"display:flex;flex-direction:column;gap:16px;padding:28px;text-align:center");

function homeScreen(width, height) {
  const [across, side] = [width > 600 ? 6 : pick(4, 4, 5), whole(48, 62)];
  const radius = theme.isApple ? "23%" : pick("50%", "50%", "28%");
  const app = (isNamed) => {
    const tally = maybe(0.1, plain.badge()(whole(1, 30), `position:absolute;left:calc(50% + ${side / 2 - 12}px);top:-7px;background:#f33;color:#fff;border-radius:12px`));
    return stack(5, appIcon(side, radius) + maybe(isNamed, label(pick(place, place, brand)(), "font-size:12px;text-shadow:0 1px 2px #0008")) + tally, "position:relative;align-items:center", role("button"));
  };
  const clockFace = stack(0, label(`${whole(1, 12)}:${whole(10, 59)}`, `font-size:${whole(40, 62)}px`) + label(`${pick(...DAYS)}, ${date()}`), "padding:10px 20px 24px");
  const apps = grid(across, 0, times(whole(5, across * Math.floor(height / 135)), () => app(true)), `row-gap:${whole(14, 26)}px`);
  const dock = grid(Math.min(across, 5), 0, times(Math.min(across, 5), () => app(false)), `margin:8px 10px;padding:14px 4px;${maybe(theme.isApple, "border-radius:28px;background:#fff4")}`, role("toolbar"));
  const inner = statusBar() + pane(maybe(0.35, clockFace) + apps, "padding:20px 10px") + dock + maybe(!theme.isApple && chance(0.6), searchBox("flex:none;margin:6px 22px")) + systemKeys();
  return stack(0, inner, `height:100%;color:#fff;background:${wallpaper()}`);
}

function floatingButton() {
  const inner = icon(pick("plus", "plus", "edit"), 24) + maybe(0.3, label(pick("Compose", "New", "Create")));
  floating(`${flex(8)}right:18px;bottom:${whole(110, 130)}px;padding:16px;border-radius:${pick(16, 99)}px;background:${theme.accent};color:#fff;${shadow()}`, inner, faced("button"));
}

function bottomSheet() {
  const width = innerWidth - 36;
  const body = pick(() => menuItems(action, { hasKeys: false, iconic: true, pad: 12, length: whole(3, 6) }), () => choices() + filledButton(), () => list(width) + buttons(),
    () => grid(4, 14, times(8, () => stack(4, appIcon(48) + label(place(), "font-size:12px"), "align-items:center", role("button")))), () => line(0, datePicker(44), CENTRED))();
  const grip = div(`width:36px;height:4px;margin:auto;border-radius:2px;background:${theme.shade(28)}`);
  backdrop();
  floating(`left:0;right:0;bottom:0;padding:10px 18px 30px;${raised()}border-radius:18px 18px 0 0`,
    stack(10, grip + line(8, title(1.2) + maybe(0.5, iconButton("close")), APART) + body), role("dialog"));
}

function actionSheet() {
  const look = `background:${theme.shade(theme.dark ? 14 : 3)};border-radius:13px;`;
  const choice = (text, style = "") => label(text, `padding:14px;font-size:1.15em;color:${chance(0.15) ? theme.error : theme.accent};${style}`, role("button"));
  backdrop();
  floating("left:8px;right:8px;bottom:26px;text-align:center", stack(8, div(look, small(sentence(), "padding:14px") + times(whole(2, 4), () => choice(action(), rule("top")))) +
    div(look, choice("Cancel", BOLD))), role("dialog"));
}

function phoneAlert() {
  const { isApple } = theme;
  const answers = [pick("Cancel", "Not now", "Don't Allow"), pick("OK", "Allow", "Delete", action())];
  const foot = isApple ? grid(2, 0, each(answers, (text, i) => textButton(text, `padding:11px;${maybe(i, BOLD + rule("left"))}`)), rule("top"))
    : line(18, each(answers, (text) => textButton(text, BOLD)), `justify-content:end;padding:4px 20px 16px;${maybe(0.5, "text-transform:uppercase;font-size:.9em")}`);
  const body = stack(8, title(isApple ? 1 : 1.3, phrase() + "?") + div("font-size:.88em", sentence()) + maybe(0.2, make.entry()("field")), "padding:20px");
  backdrop();
  floating(`left:50%;top:48%;translate:-50% -50%;width:${isApple ? 270 : 310}px;${raised(isApple ? 14 : pick(4, 26))}${maybe(isApple, "text-align:center")}`, body + foot, role("dialog"));
}

function drawer() {
  const account = stack(4, avatar(56) + div(BOLD, person()) + small(email()), "padding:44px 12px 16px");
  backdrop();
  floating(`left:0;top:0;bottom:0;width:290px;padding:8px;${raised(0)}`, account + menu(whole(6, 11)), role("sidebar"));
}

function drawPhone(width, height) {
  const isApple = chance(0.5);
  const size = isApple ? pick(15, 16, 17, 17, 17, 19) : pick(14, 15, 16, 16, 18);
  const font = chance(0.7) ? (isApple ? "Inter" : "Roboto") : theme.font;
  const colours = palette(theme.dark, isApple && chance(0.6) ? 211 : hue());
  Object.assign(theme, colours, { isApple, size, font, titleFont: font, icon: whole(19, 24), height: whole(40, 52), radius: pick(4, 8, 10, 12, 16), page: colours.surface });
  if (chance(0.1)) return show(homeScreen(width, height));
  const side = width > 600 ? whole(240, 300) : 0;
  const inside = width - side - 32;
  const asking = () => padded(form(inside, whole(3, 5)) + choices() + filledButton());
  const body = weighted([[settings, 7], [inbox, 4], [chat, 2], [feed, 2], [player, 1.3], [keypad, 1.3], [profile, 1], [welcome, 1], [asking, 2],
    [() => padded(login("")), 1], [() => padded(searchBox() + chips() + productTiles(inside)), 1.5], [() => padded(times(6, () => section(inside))), 3],
    [() => padded(pick(basket, productPage, videos)(inside)), 1.5], [() => padded(line(0, datePicker(Math.min(48, inside / 7)), CENTRED) + list(inside)), 0.8],
    [() => pane(map(inside + 32, height - 240) + div("padding:10px 16px", searchBox())), 0.6]]);
  const isTyping = chance(body === chat || body === asking ? 0.5 : body === inbox ? 0.15 : 0);
  const isFull = [chat, player, keypad, welcome].includes(body);
  const main = pane(body(inside), "display:flex;flex-direction:column");
  const top = body === welcome || body === keypad ? statusBar() : navigationBar(body === chat ? person() : topic());
  show(top + panes(maybe(side > 0, sidebar(side)) + main) + (isTyping ? keyboard() : maybe(!isFull && chance(0.6), tabBar())) + systemKeys());
  if (isTyping || isFull) return;
  weighted([[nothing, 16], [floatingButton, isApple ? 0.5 : 5], [bottomSheet, 2], [isApple ? actionSheet : drawer, 1.3], [phoneAlert, 1.8], [toast, 1], [openMenu, 1]])();
}
