// What a node is: by its ARIA role, its tag, the words of its classes, or how it is drawn.

const TOGGLES = ["checkbox", "radio", "switch"];
const ENTRIES = ["field", "text area", "dropdown", "slider"];
const LARGEST_ICON = 48;
const TALLEST_CONTROL = 80;
const TALLEST_ROW = 160;

const byWord = table =>
  new Map(
    Object.entries(table).flatMap(([role, words]) => words.split(" ").map(word => [word, role])),
  );

const ARIA_CONTROLS = byWord({
  button: "button",
  link: "link",
  tab: "tab",
  radio: "radio",
  switch: "switch",
  slider: "slider",
  checkbox: "checkbox",
  dropdown: "combobox",
  field: "textbox searchbox spinbutton",
  "menu item": "menuitem menuitemcheckbox menuitemradio option treeitem",
});
const INPUTS = byWord({
  button: "button submit reset image file color",
  checkbox: "checkbox",
  radio: "radio",
  slider: "range",
});
const TAGS = byWord({
  button: "button summary",
  "text area": "textarea",
  dropdown: "select",
  "menu item": "option",
});

const attribute = (node, name) => node.element.getAttribute(name);
const wordsIn = text =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];
const classesOf = node => [...node.element.classList, attribute(node, "id") ?? ""].map(wordsIn);
// "nav-tabs" names tabs, but "tabs-content" does not. Nor does a state such as "has-sidebar".
const nounsOf = node =>
  (node.nouns ??= classesOf(node)
    .filter(words => !/^(has|with|no|is|show|hide|bg|text)$/.test(words[0]))
    .map(words => words.findLast(word => word !== "root")));
const isCalled = (node, pattern) => nounsOf(node).some(noun => pattern.test(noun));
const isSmall = rect => Math.max(widthOf(rect), heightOf(rect)) <= LARGEST_ICON;
const isCell = node => /^t[dh]$/.test(node.tag) || /cell$|header$/.test(attribute(node, "role"));

function lineOf(node, count) {
  return node && count ? [node, ...lineOf(node.parent, count - 1)] : [];
}

function controlRole(node) {
  const { element, tag } = node;
  const aria = ARIA_CONTROLS.get(attribute(node, "role"));
  if (tag === "input") {
    const role = INPUTS.get(element.type) ?? "field";
    const isSwitch = lineOf(node, 3).some(each => isCalled(each, /^(switch|toggle)$/));
    if (aria === "dropdown" && !element.readOnly) return "field";
    return aria ?? (role === "checkbox" && isSwitch ? "switch" : role);
  }
  if (tag === "select" && (element.multiple || element.size > 1)) return null;
  const isEditor = element.isContentEditable && !element.parentElement?.isContentEditable;
  if (isEditor || aria === "field")
    return heightOf(node.rect) > LARGEST_ICON ? "text area" : "field";
  if (attribute(node, "aria-haspopup") === "listbox") return "dropdown";
  if (aria === "switch" && isCaptionAmongItsLike(node)) return "tab";
  if (aria && aria !== "button" && aria !== "link") return aria;
  if (tag === "label" && element.control) return null;
  if (TAGS.has(tag) && TAGS.get(tag) !== "button") return TAGS.get(tag);
  const isLink = aria === "link" || (!aria && tag === "a" && element.hasAttribute("href"));
  if (isLink || aria || TAGS.has(tag)) return pressedRole(node, isLink);
  return seemsClickable(node) ? pressedRole(node, true) : null;
}

// Bare captions in a line, of which one is on, look like tabs whatever they are called.
function isCaptionAmongItsLike(node) {
  const isAlike = other => other !== node && other.element?.role === node.element.role;
  return (
    node.last === node.order &&
    hasWords(node.element.textContent) &&
    node.parent.children.some(isAlike)
  );
}

function seemsClickable(node) {
  if (!node.box || node.tag === "tr" || node.element.ownerSVGElement) return false;
  if (heightOf(node.rect) > TALLEST_CONTROL) return false;
  if (node.style.cursor === "pointer") {
    return node.parent?.style.cursor !== "pointer" || node.tag === "a";
  }
  const isMarked = attribute(node, "tabindex") === "0" || node.element.hasAttribute("onclick");
  if (isMarked) return !/^(pre|code|table|ul)$/.test(node.tag) && node.style.overflowY !== "auto";
  return isCalled(node, /^(btn|button|menuitem)$/) || isDay(node);
}

function isDay(node) {
  const isCalendar = each => /calendar|date-?picker/i.test(attribute(each, "class"));
  const isNumber = node.last - node.order < 3 && /^\s*\d\d?\s*$/.test(node.element.textContent);
  return isNumber && lineOf(node, 8).some(isCalendar) && lineOf(node, 2).some(isCell);
}

// A thing that is pressed is a tab, an item, a button or a link by its company and its looks.
function pressedRole(node, mayBeLink) {
  const line = lineOf(node, 4);
  const isTabs = each => attribute(each, "role") === "tablist" || isCalled(each, /^(tabs|tabbar)$/);
  if (isCalled(node, /^tab$/) || line.slice(1, 3).some(isTabs)) return "tab";
  if (isDay(node)) return "menu item";
  if (isCalled(node, /^(btn|button)$/)) return "button";
  const isMenu = each =>
    /^(menu|menubar|listbox|tree)$/.test(attribute(each, "role")) ||
    isCalled(each, /^(menu|submenu|menubar|menuitem|tree)$/);
  const isDrawn = isOutlined(node.style) || isFilled(node.style);
  if (line.some(isMenu) && (mayBeLink || !isOutlined(node.style))) return "menu item";
  if (!mayBeLink) return "button";
  const isListed = line.slice(0, 2).some(each => each.tag === "li" || isCalled(each, /^item$/));
  if (isListed) return node.tag === "a" ? "link" : "menu item";
  if (isDrawn && node.style.display !== "inline") return "button";
  return node.tag === "a" || node.style.display === "inline" ? "link" : "button";
}

function isBadge(node) {
  const isNamed = isCalled(node, /^(badge|chip|pill|tag|label|counter|count)$/);
  const isDrawn = isNamed && (isFilled(node.style) || isOutlined(node.style));
  return isDrawn && node.tag !== "label" && heightOf(node.rect) <= 36;
}

// From 1 to 6, or 0 for what is no heading.
function headingLevel(node) {
  if (/^h[1-6]$/.test(node.tag)) return Number(node.tag[1]);
  if (attribute(node, "role") === "heading") return Number(attribute(node, "aria-level") ?? 2);
  const isTitle = isCalled(node, /^(title|heading)$/) && node.style.fontWeight >= 500;
  return isTitle || /^(legend|caption)$/.test(node.tag) ? 6 : 0;
}

function statesOf(node, role) {
  const { element } = node;
  // An item's state is often kept on the wrapper that holds only it.
  const wrapper = node.parent?.tag === "li" || node.parent?.element.childElementCount === 1;
  const line = lineOf(node, wrapper && role !== "row" ? 2 : 1);
  const says = name => line.some(each => !/^(false|null|)$/.test(attribute(each, `aria-${name}`)));
  const called = pattern => line.some(each => isCalled(each, pattern));
  const isPlain = !TOGGLES.includes(role) && !ENTRIES.includes(role);
  const isMarked =
    says("selected") || says("current") || says("pressed") || (role === "tab" && says("checked"));
  const holding = {
    checked: element.checked === true || (role !== "tab" && says("checked")),
    selected:
      isPlain && (element.selected === true || isMarked || called(/^(active|selected|current)$/)),
    disabled: element.matches(":disabled") || says("disabled") || called(/^disabled$/),
    invalid:
      !isPlain &&
      (says("invalid") || called(/^(invalid|error)$/)),
    blank: /^(field|text area)$/.test(role) && !(element.value ?? element.textContent.trim()),
    expanded: says("expanded") || (node.tag === "summary" && element.parentElement.open),
  };
  return Object.keys(holding).filter(state => holding[state]);
}
