// Web sites: shops, news, forums, code hosts, landing pages and logins.

const fitting = (width, eachPx) => Math.max(1, Math.floor(width / eachPx));
const quiet = () => `color:${theme.muted};`;
const sided = (width, side, sidePx, main, isRight = false) => {
  if (width < 720) return main(width);
  const both = [stack(14, side(sidePx), `width:${sidePx}px;flex:none;overflow:hidden`, role("sidebar")), stack(14, main(width - sidePx - 28), "flex:1;min-width:0")];
  return div("display:flex;gap:28px", (isRight ? both.reverse() : both).join(""));
};
const linkList = (name = topic, style = pick(theme.link, "")) => stack(whole(3, 9), title(1, place()) + times(whole(3, 7), () => div("", link(name(), style))));

function productTiles(width, rows = 3) {
  const across = Math.max(2, fitting(width, between(170, 280)));
  const [look, ratio, rated, hearted, branded] = [pick(sheet(), ""), pick(1, 1.33, 1.6, 0.85), chance(0.6), chance(0.4), chance(0.4)];
  const [buy, badge, style] = [maybe(0.55, button(pick("Add to cart", "Buy", "Add"))), make.badge(), pick("", BOLD, theme.link)];
  const tile = () => {
    const cost = line(8, label(price(), `${BOLD}font-size:1.1em`) + maybe(0.25, small(price(), "text-decoration:line-through")) + maybe(across > 2 && chance(0.15), badge("Sale")));
    const about = maybe(branded, small(brand())) + div("", link(product() + maybe(0.3, " " + words(1, 5)), style)) +
      maybe(rated, line(5, stars(theme.size - 1) + small(`(${count()})`))) + cost + buy;
    const heart = maybe(hearted, roundButton("heart", 30, "position:absolute;top:8px;right:8px;background:#fff;color:#333"));
    return div(`position:relative;overflow:hidden;${look}`, picture(`aspect-ratio:${ratio}`) + heart + stack(5, about, `padding:10px ${look ? 10 : 0}px`), role("card"));
  };
  return grid(across, whole(10, 24), times(across * rows, tile), "padding:3px");
}

const shop = (width) => maybe(0.5, crumbs()) + sided(width, () => choices(0, "checkbox") + ranged() + choices(0, pick("radio", "checkbox")) + linkList(goods), whole(180, 240),
  (inside) => line(10, title(1.5, goods()) + SPACER + maybe(inside > 500, small(`${count()} results`)) + picker(pick("Newest", "Best match", "Price: low to high"), outline())) +
    maybe(0.3, chips()) + productTiles(inside));

function productPage(width) {
  const gallery = stack(8, picture("aspect-ratio:1.3") + grid(5, 8, times(whole(3, 5), () => picture("aspect-ratio:1"))));
  const swatch = () => div(`${square(26)}border-radius:50%;background:${vivid()}`, "", part("shape"));
  const about = stack(14, title(between(1.5, 2.4), product()) + line(8, stars() + link(`${count()} reviews`)) + label(price(), `font-size:1.7em;${BOLD}`) + prose(0) +
    line(10, times(whole(2, 5), swatch)) + buttonGroup("words") + line(16, stepper() + filledButton("Add to cart") + iconButton("heart")) + accordion());
  return crumbs() + grid(width > 700 ? 2 : 1, 32, gallery + about) + tabs(width) + productTiles(width, 1);
}

function basket(width) {
  const remove = pick(iconButton("trash"), link("Remove"), iconButton("close"));
  const item = () => line(14, picture(square(64)) + pane(div(BOLD, product()) + small(adjective())) + maybe(width > 500, stepper()) + label(price()) + remove,
    `padding:12px 0;${rule()}`, role("row"));
  const sum = (name) => line(8, label(name) + label(price(), BOLD), APART, role("row"));
  const summary = () => stack(12, title(1.2, "Order summary") + each(["Subtotal", "Shipping", "Tax", "Total"], sum) + div("", asker("above")("field", ["Promo code", code()])) +
    filledButton("Checkout"), `padding:16px;margin:3px;${sheet()}`, role("card"));
  return title(1.8, "Your cart") + sided(width, summary, 290, () => div("", times(whole(2, 5), item)), true);
}

function news(width) {
  const story = (scale) => stack(6, picture("aspect-ratio:1.7") + maybe(0.5, link(place(), `${theme.link}font-size:.8em;text-transform:uppercase`)) +
    div(`font:700 ${scale}em/1.25 '${theme.titleFont}'`, link(phrase(5, 11), "")) + maybe(0.6, div(quiet(), sentence())) + small(ago()), "", role("card"));
  const brief = () => line(12, pane(div(BOLD, link(phrase(4, 9), "")) + small(ago())) + picture("width:84px;height:60px"), `padding:8px 0;${rule()}`, role("row"));
  const stories = (inside, across = fitting(inside, between(220, 400))) => grid(across, 20, times(across * 3, () => story(across > 2 ? 1.1 : 1.5)));
  return links(fitting(width, 130), place, BOLD) + sided(width, () => title(1.2, "Most read") + div("", times(6, brief)), 290, stories, true);
}

function forum(width) {
  const [kind, badge, mark, pad] = [pick("votes", "ranked", "avatars"), make.badge(), pick("|", "·", "•"), whole(3, 12)];
  const [style, ruled, tagged] = [pick("", theme.link, BOLD), maybe(0.6, rule()), chance(0.5)];
  const arrows = pick(["arrow up", "arrow down"], ["chevron up", "chevron down"]);
  const post = (i) => {
    const start = { votes: () => stack(0, iconButton(arrows[0], 16) + label(count()) + iconButton(arrows[1], 16), "align-items:center;width:36px"),
      ranked: () => label(`${i + 1}.`, quiet()) + iconButton(arrows[0], 12), avatars: () => avatar(36) }[kind]();
    const about = `${count()} points by ${link(userName(), theme.link)} ${ago()} ${separator(mark)} ${link(pick("share", "hide", "save"), "")} ${separator(mark)} ${link(`${count()} comments`, "")}`;
    const middle = pane(div("font-size:1.08em", link(phrase(4, 12), style)) + small(about) + maybe(tagged, div("margin-top:4px", tags(badge))));
    return line(10, start + middle + maybe(kind === "avatars" && width > 700, label(count(), "width:50px") + small(ago(), "width:90px")), `padding:${pad}px 0;${ruled}`, role("row"));
  };
  const main = (inside) => line(10, tabs(inside * 0.7) + maybe(inside > 500, filledButton("New topic")), APART) + div("", times(14, post));
  return chance(0.35) ? main(width) : sided(width, () => linkList() + tags() + linkList(userName), 220, main, chance(0.6));
}

function comments(width) {
  const actions = line(14, each(["heart", "chat", "share"], (meaning) => line(4, icon(meaning, 16) + label(pick(count, action)()), quiet(), role("button"))));
  const comment = () => div(`display:flex;gap:12px;margin-left:${pick(0, 0, 36)}px`, avatar(36) +
    stack(5, line(8, link(person(), BOLD) + small(ago()) + SPACER + iconButton("dots")) + prose() + actions, "flex:1;min-width:0"), role("row"));
  return stack(18, title(1.7, phrase(4, 9)) + tags() + times(whole(2, 4), comment) + make.entry()("text area") + buttons(), `max-width:${Math.min(width, 820)}px`);
}

function repository(width) {
  const [badge, pad] = [make.badge(), whole(5, 9)];
  const tool = (name) => line(6, icon(null, 15) + label(name) + badge(count()), `padding:3px 10px;border-radius:6px;background:${theme.shade(5)};border:1px solid ${theme.border}`, faced("button"));
  const file = () => line(10, icon(pick("folder", "file"), 16, quiet()) + div(`width:28%;${CUT}`, link(fileName(), "")) + pane(link(phrase(), quiet()), CUT) + label(ago(), quiet()),
    `padding:${pad}px 12px;${rule()}`, role("row"));
  const main = (inside) => line(8, picker("main", outline()) + maybe(inside > 600, link(`${count()} branches`) + link(`${count()} tags`) + SPACER + searchBox("width:170px", "Go to file")) + filledButton("Code")) +
    div(outline(), times(whole(6, 13), file), role("table")) + title(1.6, "README") + prose();
  const name = line(6, link(userName()) + separator("/") + link(goods().toLowerCase(), theme.link + BOLD), "font-size:1.3em", role("breadcrumb"));
  return line(8, name + badge("Public") + SPACER + maybe(width > 700, each(["Watch", "Fork", "Star"], tool))) + tabs(width, "line") +
    sided(width, () => title(1.1, "About") + prose(0) + tags() + linkList() + line(4, times(6, () => avatar(30, "photo"))), 250, main, true);
}

const article = (width) => sided(width, () => linkList() + linkList(), whole(170, 240), () => title(between(1.8, 3), phrase(2, 7)) +
  line(8, avatar(30) + link(person()) + small(date())) + times(4, () => prose(whole(1, 4)) + pick("", title(1.35, phrase()), picture("height:200px;max-width:520px"),
    `<ul style="margin:0">${times(3, () => `<li>${pick(link(phrase()), phrase(3, 9))}</li>`)}</ul>`)), chance(0.4));

function results(width) {
  const hit = () => stack(3, line(8, colourIcon(18) + small(address())) + div("font-size:1.3em", link(phrase(3, 8))) + div(quiet(), paragraph(2)), "", role("row"));
  return stack(20, searchBox("", "", true) + tabs(Math.min(width, 680), "line") + times(6, hit) + links(8, count), "max-width:680px");
}

function videos(width, across = fitting(width, between(230, 320))) {
  const about = () => avatar(32) + pane(div(BOLD, link(phrase(3, 9), "")) + small(brand()) + small(`${count()}K views`)) + iconButton("dots");
  const length = () => span("position:absolute;right:6px;top:6px;padding:0 4px;border-radius:4px;font-size:12px;background:#000c;color:#fff", `${whole(1, 59)}:${whole(10, 59)}`, faced("badge"));
  const tile = () => stack(8, picture(`aspect-ratio:1.78;border-radius:${theme.radius}px`) + length() + line(10, about(), "align-items:start"), "position:relative", role("card"));
  return chips(12) + grid(across, 18, times(across * 3, tile));
}

function pricing(width) {
  const [look, across] = [sheet(), Math.min(fitting(width, 230), whole(3, 4))];
  const perk = () => line(8, icon("check", 16, `color:${theme.accent}`) + div("", phrase(2, 4)), "", role("row"));
  const plan = (i) => stack(12, title(1.3, ["Free", "Pro", "Team", "Enterprise"][i]) + small() + line(4, label(price(), `font-size:2.4em;${BOLD}`) + small("/month"), "align-items:baseline") +
    times(whole(3, 5), perk) + SPACER + (i === 1 ? filledButton : button)(pick("Get started", "Choose plan", "Contact us")), `padding:22px;overflow:hidden;${look}`, role("card"));
  return title(between(1.8, 3), phrase(), "text-align:center") + line(0, pick(tabs(200, "segment"), line(8, toggler("switch")() + label("Bill yearly"), "", role("switch"))), CENTRED) +
    grid(across, 20, times(across, plan), "padding:3px");
}

function features(width, across = Math.min(fitting(width, 240), 4)) {
  const [look, mark] = [pick("", sheet()), pick(() => icon(null, 36, `color:${theme.accent}`), () => colourIcon(44), () => appIcon(44), () => picture("height:120px"))];
  const one = () => stack(8, mark() + title(1.2) + div(quiet(), sentence()) + maybe(0.4, div("", link("Learn more"))), `padding:18px;${look}`, role("card"));
  return grid(across, 20, times(across, one), "padding:3px");
}

function hero(width) {
  const [isCentred, sizePx] = [chance(0.5), width < 600 ? whole(26, 42) : whole(34, 62)];
  const copy = () => stack(18, title(sizePx / theme.size, phrase(2, 7), maybe(0.15, "text-transform:uppercase")) + div("font-size:1.2em", paragraph(2)) +
    line(12, maybe(width > 600 && chance(0.25), div("width:230px", make.entry()("field"))) + filledButton(action(), "height:2.9em") + maybe(0.6, button(action(), "height:2.9em"))),
  `max-width:720px;${maybe(isCentred, "align-items:center;text-align:center;margin:auto")}`);
  const pad = `padding:${whole(40, 120)}px ${width * 0.07}px;`;
  if (chance(0.6)) return inDark(() => div(`${pad}color:#fff;background:${wallpaper()}`, copy()));
  return isCentred || width < 700 ? div(pad, copy()) : grid(2, 40, copy() + picture("height:320px;border-radius:12px"), pad + "align-items:center");
}

function siteFooter(width) {
  const draw = () => {
    const [across, style] = [Math.max(2, Math.min(fitting(width, 200), 5)), pick("", quiet(), theme.link)];
    const last = line(14, small(`© 2025 ${brand()}. All rights reserved.`) + maybe(width > 700, links(3, place, quiet())) + iconRow(whole(3, 5), 8, false), APART);
    return stack(24, grid(across, 20, times(across, () => linkList(place, style))) + last, `padding:30px 6%;color:${theme.ink};background:${theme.shade(5)}`, role("footer"));
  };
  return chance(0.5) ? inDark(draw) : draw();
}

function login(look = `padding:28px;${sheet()}`) {
  const ask = asker(pick("above", "above", "none", "notch"));
  const remember = line(6, toggler("checkbox")() + label("Remember me"), "", role("checkbox"));
  const other = () => make.button()(colourIcon(18) + label(`Continue with ${brand()}`));
  const inner = maybe(0.5, line(0, logo(), CENTRED)) + title(1.6, pick("Sign in", "Welcome back", "Create account", "Log in")) + maybe(0.5, small(sentence())) +
    div("", ask("field", [pick("Email", "Username"), email()])) + div("", ask("field", ["Password", "••••••••"])) + line(8, maybe(0.7, remember) + link("Forgot password?"), APART) +
    filledButton(pick("Sign in", "Log in", "Continue")) + maybe(0.5, small("or", "text-align:center") + times(whole(1, 2), other)) +
    div("text-align:center", `Don't have an account? ${link("Sign up")}`);
  return stack(whole(10, 18), inner, `width:${whole(340, 440)}px;max-width:100%;margin:auto;${look}`, maybe(!!look, role("card")));
}

function site(width) {
  const content = weighted([[shop, 4], [productPage, 1.5], [basket, 1], [news, 2], [forum, 3], [comments, 1], [repository, 1.5], [article, 2], [results, 1],
    [videos, 1], [pricing, 1.5], [features, 4], [login, 2]]);
  if (content === login) return maybe(0.4, header(width)) + pane(login(), `display:flex;padding:14px;background:${pick(theme.page, theme.shade(7), wallpaper())}`);
  const inside = Math.min(width - 32, whole(900, 1300));
  const body = stack(theme.gap + 8, content(inside), `width:${inside}px;margin:20px auto 40px`);
  return header(width) + pane(maybe(content === features || chance(0.05), hero(width)) + body + siteFooter(width), "", SCROLLED);
}

function drawSite(width) {
  show(site(width));
  weighted([[nothing, 20], [cookieNotice, 3], [openDialog, 1], [openDropdown, 1], [toast, 1]])();
}
