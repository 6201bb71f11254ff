// What a person sees of a document: its laid-out tree, cut by clips and by what lies on top.
// A box is [x0, y0, x1, y1] in the frame's own CSS pixels, or null if it is empty.

const THINNEST = 3; // Text for screen readers is kept in a box of a pixel or two.
const FAINTEST = 0.1; // An opacity below this shows nothing, and hides nothing.
const MOST_OVERLAYS = 100; // The largest are traced exactly. The rest hide by a box's centre.

const widthOf = box => box[2] - box[0];
const heightOf = box => box[3] - box[1];
const areaOf = box => (box ? widthOf(box) * heightOf(box) : 0);
const centreOf = box => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const cornersOf = rect => [rect.left, rect.top, rect.right, rect.bottom];
const largest = boxes => boxes.reduce((a, b) => (areaOf(b) > areaOf(a) ? b : a), null);
const areLevel = (a, b) =>
  Math.min(a[3], b[3]) - Math.max(a[1], b[1]) > Math.min(heightOf(a), heightOf(b)) / 2;
const gapBetween = (a, b) => Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]);

function shared(a, b) {
  if (!a || !b) return null;
  const x0 = Math.max(a[0], b[0]),
    x1 = Math.min(a[2], b[2]);
  const y0 = Math.max(a[1], b[1]),
    y1 = Math.min(a[3], b[3]);
  return x1 - x0 >= THINNEST && y1 - y0 >= THINNEST ? [x0, y0, x1, y1] : null;
}

function around(boxes) {
  const both = (a, b) => a.map((side, i) => (i < 2 ? Math.min : Math.max)(side, b[i]));
  const real = boxes.filter(Boolean);
  return real.length ? real.reduce(both) : null;
}

function alphaOf(colour) {
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(colour);
  return alpha ? Number(alpha[1] ?? alpha[2]) : 1;
}

const isFilled = style =>
  alphaOf(style.backgroundColor) > FAINTEST || style.backgroundImage.includes("gradient");
const isOutlined = style =>
  style.boxShadow !== "none" ||
  (parseFloat(style.borderRightWidth) > 0 &&
    parseFloat(style.borderBottomWidth) > 0 &&
    alphaOf(style.borderRightColor) > 0);

function closest(node, test) {
  while (node && !test(node)) node = node.parent;
  return node;
}

const holds = (outer, inner) => outer.order <= inner.order && inner.order <= outer.last;

function childrenOf(element) {
  if (element.localName === "slot" && element.assignedNodes().length)
    return element.assignedNodes();
  if (element.localName === "details" && !element.open) {
    return element.querySelectorAll(":scope > summary");
  }
  const isWhole = /^(select|textarea|iframe|canvas|video|audio|object)$/.test(element.localName);
  if (isWhole && !(element.size > 1 || element.multiple)) return [];
  return (element.shadowRoot ?? element).childNodes;
}

// What is left of `clip` by the element's own clip or clip-path.
function ownClip(style, rect, clip) {
  if (/^(inset\((50|100)%|circle\(0)/.test(style.clipPath)) return null;
  const sides = /absolute|fixed/.test(style.position) && style.clip.match(/-?[\d.]+/g);
  if (sides?.length !== 4) return clip;
  const [top, right, bottom, left] = sides.map(Number);
  return shared(clip, [rect[0] + left, rect[1] + top, rect[0] + right, rect[1] + bottom]);
}

function innerClip({ element, style, rect, clip }) {
  if (style.overflow === "visible" || /^(inline|contents|table-row.*)$/.test(style.display))
    return clip;
  // The overflow of these is the window's.
  const root = document.documentElement;
  if (element === root) return clip;
  if (element === document.body && getComputedStyle(root).overflow === "visible") return clip;
  const [x0, x1] = style.overflowX === "visible" ? [-Infinity, Infinity] : [rect[0], rect[2]];
  const [y0, y1] = style.overflowY === "visible" ? [-Infinity, Infinity] : [rect[1], rect[3]];
  return shared(clip, [x0, y0, x1, y1]);
}

// A node for each element that is laid out, in the order of the flattened tree.
function layOut(view) {
  const nodes = new Map();
  function visit(element, parent, clips) {
    const style = getComputedStyle(element);
    // A styled toggle's input is often not laid out, while its label is.
    if (style.display === "none" && !/^(checkbox|radio)$/.test(element.type)) return;
    if (element.matches(":modal, [popover]")) clips = { flow: view, absolute: view, fixed: view };
    const rect = cornersOf(element.getBoundingClientRect());
    const { position } = style;
    const clip = ownClip(style, rect, position in clips ? clips[position] : clips.flow);
    const opacity = (parent?.opacity ?? 1) * style.opacity;
    const isShown = opacity > FAINTEST && style.visibility === "visible";
    const box = isShown ? shared(rect, clip) : null;
    const node = { element, tag: element.localName, style, rect, clip, box, opacity, isShown };
    Object.assign(node, { parent, children: [], order: nodes.size, last: nodes.size });
    nodes.set(element, node);
    parent?.children.push(node);
    if (opacity <= FAINTEST || style.contentVisibility === "hidden") return;
    const flow = (node.inner = innerClip(node));
    const holdsFixed = style.transform !== "none";
    const absolute = holdsFixed || position !== "static" ? flow : clips.absolute;
    const inner = { flow, absolute, fixed: holdsFixed ? flow : clips.fixed };
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(child, node, inner);
      else if (child.nodeType === Node.TEXT_NODE) node.children.push(child);
    }
    node.last = nodes.size - 1;
  }
  visit(document.documentElement, null, { flow: view, absolute: view, fixed: view });
  return nodes;
}

function isOpaque(node) {
  if (!node.isShown) return false;
  const { tag, style } = node;
  const isSolid = isFilled(style) || style.backdropFilter !== "none";
  return isSolid || /^(img|video|iframe|dialog)$/.test(tag);
}

// Hit tests pass through what takes no clicks, though it is seen and may hide other things.
function withEverythingHit(work) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(sheet);
  try {
    return work();
  } finally {
    document.adoptedStyleSheets.pop();
  }
}

function stackAt(root, point) {
  const own = root.elementsFromPoint(...point).filter(each => each.getRootNode() === root);
  return own.flatMap(each => (each.shadowRoot ? [...stackAt(each.shadowRoot, point), each] : each));
}

// The parts of `box` on each side of `cover`.
function sidesOf(box, cover) {
  const [x0, y0, x1, y1] = box;
  const sides = [
    [x0, y0, cover[0], y1],
    [cover[2], y0, x1, y1],
    [x0, y0, x1, cover[1]],
    [x0, cover[3], x1, y1],
  ];
  return sides.map(side => shared(side, box)).filter(Boolean);
}

// `outerCovers` are boxes in other documents that lie over this one.
function occlusion(nodes, outerCovers) {
  const floats = node => node.box && /absolute|fixed|sticky/.test(node.style.position);
  const overlays = [...nodes.values()]
    .filter(
      node => node.box && isOpaque(node) && (floats(node) || (node.parent && floats(node.parent))),
    )
    .sort((a, b) => areaOf(b.box) - areaOf(a.box))
    .slice(0, MOST_OVERLAYS);

  function isCovered(node, point) {
    if (document.elementFromPoint(...point) === node.element) return false;
    for (const element of stackAt(document, point)) {
      const over = nodes.get(element);
      if (!over) continue;
      if (holds(node, over) || holds(over, node)) return false;
      if (isOpaque(over)) return true;
    }
    return false;
  }

  function coversOf(node, box) {
    const isOver = over => {
      const both = shared(over.box, box);
      return both && !holds(over, node) && !holds(node, over) && isCovered(node, centreOf(both));
    };
    return [...outerCovers, ...overlays.filter(isOver).map(over => over.box)];
  }

  // The largest part that is seen. A large thing keeps its box when it has only lost a corner.
  function seenPart(node, box, isLarge = false) {
    if (!box) return null;
    for (const cover of coversOf(node, box)) {
      if (!shared(box, cover)) continue;
      const sides = sidesOf(box, cover);
      if (!isLarge || sides.length < 2) box = largest(sides);
    }
    return box && (isLarge || !isCovered(node, centreOf(box))) ? box : null;
  }

  return { coversOf, seenPart };
}
