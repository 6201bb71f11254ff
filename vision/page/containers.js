// What holds things together: containers, and the headings that name them.

// Each word is an ARIA role, a tag, or how a class ends.
const CONTAINERS = byWord({
  dialog: "dialog alertdialog modal",
  banner: "alert toast snackbar notification flash admonition",
  toolbar: "toolbar menubar",
  breadcrumb: "breadcrumb breadcrumbs",
  card: "card fieldset",
  sidebar: "aside complementary sidebar sidenav drawer",
  header: "header banner navbar topbar appbar",
  footer: "footer contentinfo",
});

function containerRole(node, view) {
  const { tag, style, rect, box, element } = node;
  const aria = attribute(node, "role");
  if (!box || tag === "body" || tag === "html" || style.display === "inline") return null;
  if (aria === "row" || (tag === "tr" && !element.querySelector("table"))) return "row";
  if (/^(table|grid|treegrid)$/.test(aria)) return "table";
  if (tag === "table")
    return element.rows.length > 1 && !element.querySelector("table") ? "table" : null;
  const words = [aria, tag, attribute(node, "aria-label")?.toLowerCase(), ...nounsOf(node)];
  const named = CONTAINERS.get(words.find(word => CONTAINERS.has(word)));
  const fills = areaOf(box) > 0.9 * areaOf(view);
  const isDrawn = isFilled(style) || isOutlined(style);
  if (named === "dialog") node.opensDialog = true;
  const opener = closest(node, each => each.opensDialog);
  // The role is often on a wrapper or the backdrop. The dialog is the first sheet inside that.
  if (opener && !fills && isFilled(style) && heightOf(rect) > TALLEST_CONTROL) {
    opener.opensDialog = false;
    return "dialog";
  }
  if (fills) return null;
  const isBar = widthOf(box) > widthOf(view) / 2 && heightOf(rect) < TALLEST_ROW;
  const isColumn =
    heightOf(box) > heightOf(view) / 2 && widthOf(rect) < Math.max(400, widthOf(view) / 3);
  const isAtSide = box[0] - view[0] < THINNEST || view[2] - box[2] < THINNEST;
  if (isColumn && (named === "sidebar" || tag === "nav" || (isAtSide && isDrawn))) return "sidebar";
  if (named === "header" || named === "footer") {
    const isOfPage = !closest(node.parent, each =>
      /^(card|dialog|row|table)$/.test(each.container),
    );
    return isOfPage && widthOf(box) > widthOf(view) / 2 && (isBar || named === "footer")
      ? named
      : null;
  }
  if (/^(toolbar|breadcrumb)$/.test(named) || (named === "banner" && isDrawn)) return named;
  if (isBar && isDrawn && box[1] - view[1] < THINNEST && rect[1] > -THINNEST) return "header";
  if (isCell(node)) return null;
  if (isRepeated(node)) return "row";
  const isSheet =
    isOutlined(style) || (isDrawn && (named === "card" || parseFloat(style.borderRadius) > 0));
  return isSheet && widthOf(rect) >= 100 && heightOf(rect) >= 60 ? "card" : null;
}

// One of a stack of like things, each wider than it is tall.
function isRepeated(node) {
  const { element, rect } = node;
  if (heightOf(rect) > TALLEST_ROW || widthOf(rect) < 3 * heightOf(rect)) return false;
  if (!/^(li|div|a|article)$/.test(node.tag) && !node.tag.includes("-")) return false;
  const isItem = node.tag === "li" || attribute(node, "role") === "listitem";
  if (!isItem && (!element.classList.length || element.parentElement?.childElementCount < 3))
    return false;
  return [element.previousElementSibling, element.nextElementSibling].some(other => {
    if (other?.localName !== node.tag) return false;
    if (!isItem && other.classList[0] !== element.classList[0]) return false;
    const { left, width, height } = other.getBoundingClientRect();
    const isAsTall = Math.abs(height - heightOf(rect)) < heightOf(rect) / 2;
    return (
      Math.abs(left - rect[0]) + Math.abs(width - widthOf(rect)) < THINNEST && (isItem || isAsTall)
    );
  });
}

// Those that hold something seen. Of two around the same things, only one is kept.
function keptContainers(containers, leaves, sight) {
  for (const leaf of leaves) {
    for (let node = leaf.node; node; node = node.parent) node.count = (node.count ?? 0) + 1;
  }
  const kept = new Map();
  for (const thing of containers) {
    const { node, role } = thing;
    const isTabular = node.tag === "tr" || attribute(node, "role") === "row";
    const least = (role === "row" && !isTabular) || role === "card" ? 2 : 1;
    thing.box = node.count >= least && sight.seenPart(node, node.box, true);
    const outer = kept.get(closest(node.parent, each => kept.has(each)));
    const isSame = outer?.node.count === node.count && (outer?.role === role || role === "card");
    const isNested = outer?.role === role && /^(header|footer|sidebar|breadcrumb)$/.test(role);
    if (!thing.box || isSame || isNested) continue;
    if (role === "row" || role === "card") thing.states = statesOf(node, role);
    kept.set(node, thing);
  }
  return [...kept.values()];
}

// A card, a dialog, a banner or a table goes by its first heading.
function nameHolders(things) {
  for (const thing of things.filter(each => each.level && each.text)) {
    const scope = closest(thing.parent, each => each.role !== "header" && each.role !== "toolbar");
    if (/^(card|dialog|banner|table)$/.test(scope?.role)) scope.others ??= [thing.text];
  }
}
