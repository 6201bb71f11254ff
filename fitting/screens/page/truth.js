// What the DOM says is on the screen, as labelled.py has it. markup.js explains the attributes.

const STATES = ["checked", "selected", "disabled", "invalid", "heading", "blank"];
const HOLDERS = listed("card, row, table, sidebar, toolbar, header, footer, dialog, banner, legend, breadcrumb, chart");
const FORM_CONTROLS = listed("checkbox, radio, switch, field, text area, dropdown, slider");
const WHOLE_PARTS = listed("icon, checkbox, radio, switch, slider");
// What is cut to less than this share of its height or width is too little to name.
const LEAST_SHOWN = 0.55;

const boxOf = ({ left, top, right, bottom }) => [left, top, right, bottom];
const [widthOf, heightOf] = [(box) => box[2] - box[0], (box) => box[3] - box[1]];
const isSolid = (box) => widthOf(box) > 1 && heightOf(box) > 1;
const common = (a, b) => a.map((side, i) => (i < 2 ? Math.max : Math.min)(side, b[i]));
const around = (boxes) => boxes.reduce((a, b) => a.map((side, i) => (i < 2 ? Math.min : Math.max)(side, b[i])));
const grown = (box, by) => box.map((side, i) => (i < 2 ? side - by : side + by));

// What lies left of, right of, above and below a hole.
function beside(box, hole) {
  const [[x0, y0, x1, y1], [left, top, right, bottom]] = [box, common(box, hole)];
  return [[x0, y0, left, y1], [right, y0, x1, y1], [x0, y0, x1, top], [x0, bottom, x1, y1]];
}

// The pieces that a cover leaves. A bite out of a corner leaves the box as it was.
function uncovered(box, cover) {
  const bite = common(box, cover);
  if (!isSolid(bite)) return [box];
  const [left, right, above, below] = beside(box, cover);
  const [across, down] = [widthOf(bite) / widthOf(box), heightOf(bite) / heightOf(box)];
  if (across > 0.9 && across >= down) return [above, below].filter(isSolid);
  return down > 0.6 ? [left, right].filter(isSolid) : [box];
}

function hasFace(style, ground) {
  const isClear = (color) => color.endsWith(", 0)") && color.startsWith("rgba");
  const isBordered = parseFloat(style.borderBottomWidth) > 0 && !isClear(style.borderBottomColor);
  const isFilled = !isClear(style.backgroundColor) && style.backgroundColor !== ground;
  return isBordered || isFilled || style.backgroundImage !== "none" || style.boxShadow !== "none";
}

// A text node's lines, no taller than their ink: a font's own box may reach into the next line.
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
function linesOf(node, text, style) {
  const range = document.createRange();
  range.setStart(node, node.data.search(/\S/));
  range.setEnd(node, node.data.trimEnd().length);
  ruler.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const ink = ruler.measureText(text);
  const rise = ink.fontBoundingBoxAscent / (ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent);
  return [...range.getClientRects()].filter((rect) => rect.width > 1).map(({ left, right, top, height }) => {
    const baseline = top + rise * height;
    return grown([left, baseline - ink.actualBoundingBoxAscent, right, baseline + ink.actualBoundingBoxDescent], 1);
  });
}

// Every element and part in the order of painting, and the covers, as yet uncut.
function survey(root) {
  const found = { things: [], parts: [], covers: [], idle: [] };
  const keyed = new Map();
  let openLine = null;
  const newThing = (role, box, at) => {
    const thing = { role, box, holder: at.owner ?? at.holder, layer: found.covers.length, states: new Set(), texts: [], values: [], seen: [], leaves: 0 };
    found.things.push(thing);
    return thing;
  };
  const newPart = (kind, box, owner, at) => {
    found.parts.push({ kind, box, owner, clip: at.clip, block: at.block, layer: found.covers.length });
    return found.parts.at(-1);
  };

  function write(node, at, style) {
    const text = (style.textTransform === "uppercase" ? node.data.toUpperCase() : node.data).replace(/\s+/g, " ");
    const owner = at.owner ?? (at.block.thing ??= newThing("text", null, at));
    owner[at.isValue ? "values" : "texts"].push(openLine?.block === at.block ? text : ` ${text}`);
    for (const box of text.trim() ? linesOf(node, text, style) : []) {
      const isOnward = openLine?.owner === owner && openLine.block === at.block && openLine.baseline > box[1] + 2;
      if (isOnward) openLine.box = around([openLine.box, box]);
      else openLine = Object.assign(newPart("text", box, owner, at), { baseline: box[3] - 2 });
    }
  }

  function visit(node, outer) {
    const [tags, style, at] = [node.dataset, getComputedStyle(node), { ...outer }];
    const box = boxOf(node.getBoundingClientRect());
    if ("cover" in tags) found.covers.push(common(box, at.clip));
    if ("idle" in tags) found.idle.push({ box: common(box, at.clip), layer: found.covers.length });
    if ("decor" in tags) openLine = null;
    if ("decor" in tags || "idle" in tags || style.display === "none") return;
    if (style.display !== "inline" || node.tagName === "text") at.block = {};
    at.isValue ||= "value" in tags;

    const name = tags.role ?? (at.owner ? null : tags.part);
    if (name) {
      const thing = keyed.get(tags.key) ?? newThing(name, tags.key ? null : common(box, at.clip), at);
      if (tags.key) keyed.set(tags.key, thing);
      Object.assign(at, HOLDERS.includes(name) ? { holder: thing, owner: null } : { owner: thing, isValue: "value" in tags });
    }
    for (const state of STATES) if (state in tags) (at.owner ?? at.holder).states.add(state);
    if (tags.part && (tags.part !== "button" || hasFace(style, at.ground))) {
      const isStroked = node instanceof SVGGeometryElement && style.stroke !== "none";
      newPart(tags.part, grown(box, isStroked ? parseFloat(style.strokeWidth) / 2 : 0), at.owner, at);
      openLine = null;
    }
    if (WHOLE_PARTS.includes(tags.part)) return;
    if (node.matches("input,select,textarea")) return at.owner?.values.push(node.value || node.placeholder || "");

    if (style.overflow !== "visible") at.clip = common(at.clip, box);
    if (!isSolid(at.clip)) return;
    if (!style.backgroundColor.startsWith("rgba")) at.ground = style.backgroundColor;
    for (const child of node.childNodes) {
      if (child.nodeType === Node.ELEMENT_NODE) visit(child, at);
      else if (child.data.trim()) write(child, at, style);
    }
  }

  visit(root, { clip: [0, 0, innerWidth, innerHeight], block: {} });
  return found;
}

function elementOf(thing, kept, cut) {
  const { seen, texts, values } = thing;
  const kinds = seen.map((each) => each.kind);
  const joined = (pieces) => pieces.join("").replace(/\s+/g, " ").trim();
  // A label whose control is out of sight is mere text.
  const isBare = FORM_CONTROLS.includes(thing.role) && !kinds.includes(thing.role);
  const isByParts = FORM_CONTROLS.includes(thing.role) || thing.role === "text" || !thing.box;
  const own = isByParts ? [] : cut(thing.box, thing.layer);
  let holder = thing.holder;
  while (holder && !kept.has(holder)) holder = holder.holder;
  const boxes = [...own, ...seen.map((each) => each.box)];
  return {
    box: around(boxes.length ? boxes : [thing.box]),
    role: isBare ? "text" : thing.role,
    text: joined(texts) || (isBare && joined(values)) || null,
    other_texts: [joined(values)].filter(Boolean),
    icon: kinds.includes("icon") ? "" : null,
    states: isBare ? [] : [...thing.states],
    parent: kept.get(holder) ?? null,
  };
}

function truth() {
  const { things, parts, covers, idle } = survey(document.body.firstElementChild);
  const cut = (box, layer, by = uncovered) =>
    covers.slice(layer).reduce((pieces, cover) => pieces.flatMap((piece) => by(piece, cover)), [box].filter(isSolid));
  const unknown = [];
  for (const { kind, box, owner, clip, layer } of parts) {
    const least = (side) => Math.min(LEAST_SHOWN * side(box), kind === "text" && side === widthOf ? 8 : 18);
    for (const piece of cut(common(box, clip), layer)) {
      if (widthOf(piece) < least(widthOf) || heightOf(piece) < least(heightOf)) unknown.push(piece);
      else owner.seen.push({ kind, box: piece });
    }
  }
  for (const thing of things.filter((each) => each.seen.length)) {
    for (let holder = thing.holder; holder; holder = holder.holder) holder.leaves++;
  }
  const isKept = ({ role, seen, leaves }) => (HOLDERS.includes(role) ? leaves >= (/row|card/.test(role) ? 2 : 1) : seen.length);
  const kept = new Map(things.filter(isKept).map((thing, index) => [thing, index]));
  const without = (box, cover) => (isSolid(common(box, cover)) ? beside(box, cover).filter(isSolid) : [box]);
  const screen = {
    elements: [...kept.keys()].map((thing) => elementOf(thing, kept, cut)),
    parts: [...kept].flatMap(([thing, index]) => thing.seen.map(({ box, kind }) => [box, kind, index])),
    idle: idle.flatMap(({ box, layer }) => cut(box, layer, without)),
    unknown,
  };
  return JSON.stringify(screen, (_, each) => (typeof each === "number" ? Math.round(each * 10) / 10 : each));
}
