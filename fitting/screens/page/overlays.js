// What lies over a screen once that is laid out: menus, pickers, dialogs and toasts.

const stage = () => document.body.firstElementChild;
const raised = (radius = theme.radius) =>
  `background:${theme.dark ? theme.shade(pick(5, 10)) : theme.surface};border-radius:${radius}px;${maybe(theme.dark || chance(0.6), outline())}box-shadow:0 4px ${whole(8, 24)}px #0005;`;

function overlay(html) {
  stage().insertAdjacentHTML("beforeend", html);
  return stage().lastElementChild;
}
const floating = (style, inner, tags) => overlay(div(`position:absolute;overflow:hidden;${style}`, inner, tags + COVER));
const backdrop = () => overlay(div(`position:absolute;inset:0;background:rgb(0 0 0/${between(0.3, 0.7)})`, "", IDLE + COVER));

// One of the matching nodes that is in plain sight, if any is.
function anchor(selector) {
  const isSeen = (node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    return top < innerHeight * 0.7 && node.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  };
  return pick(...[...document.querySelectorAll(selector)].filter(isSeen));
}

function popUp(node, inner, { isAsWide = false, pad = 4 } = {}) {
  const rect = node?.getBoundingClientRect() ?? new DOMRect(whole(20, innerWidth * 0.7), whole(60, innerHeight * 0.5));
  const popup = floating(`width:max-content;min-width:${isAsWide ? rect.width : 140}px;padding:${pad}px;${raised()}`, inner, role("card"));
  popup.style.left = `${Math.round(Math.max(0, Math.min(rect.left, innerWidth - popup.offsetWidth - 6)))}px`;
  popup.style.top = `${Math.round(Math.max(0, Math.min(rect.bottom + 2, innerHeight - popup.offsetHeight - 6)))}px`;
}

function menuItems(name = action, { length = whole(3, 9), hasKeys = chance(0.3), iconic = chance(0.4), pad = whole(3, 9) } = {}) {
  const [chosen, prefix, hasMargin] = [whole(0, length), pick("Ctrl+", "Ctrl+", "⌘"), iconic || hasKeys];
  const lit = pick(`background:${theme.accent};color:#fff`, `background:${theme.wash}`, `background:${theme.shade(18)}`);
  const item = (i) => {
    const state = { selected: i === chosen, disabled: i !== chosen && chance(0.1), checked: hasMargin && !iconic && chance(0.12) };
    const mark = state.checked ? icon("check", theme.size) : iconic ? icon(null, theme.size + 2) : maybe(hasMargin, div(square(theme.size)));
    const key = maybe(hasKeys && chance(0.65), label(pick(prefix + maybe(0.2, "Shift+") + pick(..."ACFNOPSVXZ"), `F${whole(1, 12)}`), "opacity:.7"));
    const own = line(8, mark + label(name()) + maybe(hasKeys && !key && chance(0.4), SPACER + icon("chevron right", theme.size)), "flex:1", role("menu item", state));
    const style = `padding:${pad}px 10px;border-radius:${theme.radius / 2}px;${faded(state)}${maybe(state.selected, lit)}`;
    return maybe(i > 0 && hasMargin && chance(0.2), div(`margin:4px 0;border-top:1px solid ${theme.shade(22)}`)) + line(36, own + key, style, role("row", { selected: state.selected }));
  };
  return times(length, item);
}

function openDropdown() {
  const node = anchor('[data-part="dropdown"]');
  if (!node) return openMenu();
  popUp(node, menuItems(pick(city, place, status, person), { hasKeys: false, iconic: false }), { isAsWide: true });
}
const openMenu = () => popUp(anchor('[data-role="button"]'), menuItems());
const openDatePicker = () => popUp(anchor('[data-part="field"]'), datePicker(), { pad: 10 });

function openDialog() {
  const width = Math.min(innerWidth - 40, whole(320, 600));
  const pad = whole(14, 26);
  const head = line(8, title(between(1.1, 1.5), pick(topic(), `${action()} ${goods().toLowerCase()}?`)) + maybe(0.7, iconButton("close")), APART);
  const body = pick(() => div("", paragraph(2)), () => form(width - 2 * pad), () => form(width - 2 * pad) + choices(), () => prose() + section(width - 2 * pad))();
  const foot = line(10, make.button()(label(pick("Cancel", "Close", "No"))) + pick(button(), filledButton()), "justify-content:end");
  backdrop();
  const style = `left:50%;top:50%;translate:-50% -50%;width:${width}px;max-height:94%;padding:${pad}px;${raised()}`;
  floating(style, stack(pad, head + body + foot), role("dialog"));
}

function toast() {
  const where = innerWidth < 600 ? "left:12px;right:12px;bottom:90px" : `max-width:380px;${pick("top", "bottom")}:${whole(16, 70)}px;${pick("right:20px", "left:20px", "left:38%")}`;
  const look = pick("background:#323232;color:#fff", `background:${hsl(pick(0, 130, 210, 30), 60, 38)};color:#fff`, raised());
  const message = div("flex:1", maybe(0.35, div(BOLD, pick("Saved", "Success", "Error", "Upload complete"))) + div("", phrase(2, 7)));
  const end = pick("", iconButton("close"), textButton(pick("Undo", "Retry", "View"), `color:inherit;${BOLD}`));
  floating(`${flex(12)}${where};padding:12px 16px;border-radius:${theme.radius}px;${look}`, maybe(0.5, icon(pick("check", "info", "warning"))) + message + end, role("banner"));
}

function cookieNotice() {
  const text = div("flex:1;min-width:220px", `We use cookies ${words(6, 20)} ${link(pick("Privacy Policy", "cookie settings"))} ${words(2, 5)}.`);
  const answers = line(10, button(pick("Reject all", "Manage", "Decline")) + filledButton(pick("Accept all", "Got it", "Accept")));
  const where = innerWidth < 600 || chance(0.6) ? "left:0;right:0;bottom:0" : `${pick("left", "right")}:20px;bottom:20px;width:380px`;
  floating(`${flex(16, "flex-wrap:wrap")}${where};padding:18px;${raised()}`, text + answers, role("banner"));
}

const nothing = () => {};
const anyOverlay = (bare) => weighted([[nothing, bare], [openDropdown, 3], [openMenu, 1.5], [openDatePicker, 1.5], [openDialog, 3], [toast, 2.5]])();
