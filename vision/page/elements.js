// The elements that a person sees in one frame. dom.py calls `readFrame`.
// A "thing" is an element while it is being built: a node, a role, a box and its pieces of text.

// `within` says where this frame is on the screenshot, or is null at the top. Indices count from
// `first`. The result is JSON, and each inner frame's owner, or its index in `owners` if given.
function readFrame(within, first, owners) {
  const place = within?.place ?? topPlace();
  const inward = box => box.map((side, i) => (side - place.origin[i % 2]) / place.scale);
  const outward = box =>
    box.map((side, i) => Math.round(10 * (side * place.scale + place.origin[i % 2])) / 10);
  const view = inward(place.clip);
  const nodes = document.documentElement ? layOut(view) : new Map();
  const read = () => {
    const sight = occlusion(nodes, place.covers.map(inward));
    return [
      nodes.size ? thingsIn(nodes, view, sight) : [],
      framesIn(nodes, sight, outward, place.scale),
    ];
  };
  const isPassedThrough = node => node.box && node.style.pointerEvents === "none" && isOpaque(node);
  const [things, frames] = [...nodes.values()].some(isPassedThrough)
    ? withEverythingHit(read)
    : read();

  const indices = new Map(things.map((thing, i) => [thing, first + i]));
  const holderOf = node =>
    indices.get(closest(node, each => each.listed)?.listed) ?? within?.parent;
  const elements = things.map(thing => ({
    box: outward(thing.box),
    role: thing.role,
    text: thing.text,
    name: thing.name,
    icon: thing.icon,
    other_texts: (thing.others ?? []).map(tidied).filter(Boolean),
    states: thing.states,
    parent: indices.get(thing.parent) ?? within?.parent,
  }));
  const inner = frames.map(({ node, place }) => ({ place, parent: holderOf(node) ?? null }));
  const shown = frames.map(({ node }) => (owners ? owners.indexOf(node.element) : node.element));
  return [JSON.stringify({ elements, frames: inner }), shown];
}

function topPlace() {
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  return { origin: [-offsetLeft, -offsetTop], scale: 1, clip: [0, 0, width, height], covers: [] };
}

function framesIn(nodes, sight, outward, outerScale) {
  const isFrame = node => /^i?frame$/.test(node.tag) && sight.seenPart(node, node.box, true);
  return [...nodes.values()].filter(isFrame).map(node => {
    const { element, style, rect, box } = node;
    const scale = widthOf(rect) / element.offsetWidth;
    const x = rect[0] + scale * (element.clientLeft + parseFloat(style.paddingLeft));
    const y = rect[1] + scale * (element.clientTop + parseFloat(style.paddingTop));
    const covers = sight.coversOf(node, box).map(outward);
    return {
      node,
      place: { origin: outward([x, y]), scale: scale * outerScale, clip: outward(box), covers },
    };
  });
}

function thingsIn(nodes, view, sight) {
  const { controls, graphics, containers, blocks } = gather(
    nodes.values().next().value,
    view,
    sight,
  );
  const texts = [...blocks.values()].flatMap(runsOf).map(textThing);
  const seen = controls.filter(control => finishControl(control, nodes, sight));
  labelControls(seen, texts, nodes);
  const isFree = graphic => !closest(graphic.node, each => each.labels);
  const leaves = [...seen, ...graphics.filter(isFree), ...texts.filter(text => !text.control)];
  for (const thing of [...seen, ...graphics]) if (!thing.text) thing.name = nameOf(thing);
  const things = [...keptContainers(containers, leaves, sight), ...leaves];
  things.sort((a, b) => a.order - b.order);
  for (const thing of things) if (thing.role !== "text") thing.node.listed ??= thing;
  for (const thing of things) {
    const isHolder = ({ listed }) =>
      listed && listed !== thing && isMostlyIn(thing.box, listed.box);
    thing.parent = closest(thing.node, isHolder)?.listed;
  }
  nameHolders(things);
  return things;
}

const isMostlyIn = (inner, outer) => areaOf(shared(inner, outer)) > areaOf(inner) / 2;

// One pass down the tree, which gives each piece of text and each icon to the control that it is in.
function gather(root, view, sight) {
  const found = { controls: [], graphics: [], containers: [], blocks: new Map() };
  let order = 0;
  function addText(text, node, owner) {
    const piece = text.data.trim() && readText(text, node, sight);
    if (!piece) return;
    Object.assign(piece, { owner, order: order++ });
    owner?.pieces.push(piece);
    const block = blockOf(node);
    if (!found.blocks.has(block)) found.blocks.set(block, []);
    found.blocks.get(block).push(piece);
  }
  function visit(node, owner) {
    const start = role => ({ node, role, order: order++, pieces: [], graphics: [], inner: [] });
    let role = node.box || node.tag === "input" || node.tag === "a" ? controlRole(node) : null;
    const isDeclared = node.element.matches("a[href], button, input, select, textarea, [role]");
    if (owner && !isDeclared && node.style.cursor === owner.node.style.cursor) role = null;
    if (role && isTile(node, role)) [role, node.container] = [null, "card"];
    if (!role && node.box && isBadge(node)) role = "badge";
    if (role) {
      const control = { ...start(role), outer: owner };
      owner?.inner.push(control);
      found.controls.push((owner = control));
    } else if (!owner && (node.container ??= containerRole(node, view))) {
      found.containers.push(start(node.container));
    }
    const graphic = graphicRole(node);
    const box = graphic && sight.seenPart(node, node.box, graphic !== "icon");
    if (box && !(owner && graphic === "shape")) {
      const icon = graphic === "icon" ? iconWords(node) : null;
      (owner ?? found).graphics.push({ ...start(graphic), box, icon });
    }
    if (graphic === "icon") return;
    for (const child of node.children) {
      if (child instanceof Text) addText(child, node, owner);
      else visit(child, owner);
    }
  }
  visit(root, null);
  return found;
}

// A link around a whole card, whose parts are told apart.
function isTile(node, role) {
  if (!/^(link|button)$/.test(role) || heightOf(node.rect) <= TALLEST_CONTROL) return false;
  return node.element.innerText?.trim().includes("\n");
}

function textThing(pieces) {
  const { node, order } = pieces.find(piece => !piece.owner);
  const level = lineOf(node, 3).map(headingLevel).find(Boolean);
  const states = level ? ["heading"] : [];
  return {
    node,
    order,
    pieces,
    level,
    states,
    role: "text",
    text: joined(pieces),
    box: boxOfPieces(pieces),
  };
}
