// What each element of the top frame is drawn with. This runs after the live finder's own scripts.

let listed = [], everyText = [], everyNode = [];
const [listThings, giveLabels] = [thingsIn, labelControls];
thingsIn = (nodes, ...rest) => ((everyNode = [...nodes.values()]), (listed = listThings(nodes, ...rest)));
labelControls = (controls, texts, nodes) => {
  for (const control of controls) control.face = control.box;
  giveLabels(controls, (everyText = texts), nodes);
};

const isDrawnBox = ({ style }) =>
  isFilled(style) || isOutlined(style) || (parseFloat(style.borderBottomWidth) > 0 && alphaOf(style.borderBottomColor) > 0);

// An input is often bare, within a wrapper that has the border.
function faceOf({ node, face, role }) {
  if (!ENTRIES.includes(role) || isOutlined(node.style)) return face;
  const isSnug = each => each.box && heightOf(each.rect) < heightOf(node.rect) + 30 && widthOf(each.rect) < widthOf(node.rect) + 160;
  const wrappers = lineOf(node, 4).filter(isSnug);
  return (wrappers.find(each => isOutlined(each.style)) ?? wrappers.find(isDrawnBox))?.box ?? face;
}

function readParts() {
  const { elements } = JSON.parse(readFrame(null, 0, [])[0]);
  const { origin } = topPlace();
  const outward = box => box.map((side, i) => side + origin[i % 2]);
  const parts = [], unknown = [];
  const add = (box, kind, thing) => {
    const owner = listed.indexOf(thing);
    if (kind === "canvas" || owner < 0) unknown.push(outward(box));
    else parts.push([outward(box), kind, owner]);
  };
  const write = (piece, thing) => piece.lines.forEach(line => add(line, "text", thing));
  for (const text of everyText) for (const piece of text.pieces) if (!piece.owner) write(piece, text.control ?? text);
  for (const thing of listed) {
    if (thing.face) {
      if ([...TOGGLES, ...ENTRIES, "button", "badge"].includes(thing.role)) add(faceOf(thing), thing.role, thing);
      for (const piece of thing.pieces) write(piece, thing);
      if (!TOGGLES.includes(thing.role)) for (const graphic of thing.graphics) add(graphic.box, graphic.role, thing);
    } else if (/^(icon|picture|shape|canvas)$/.test(thing.role)) add(thing.box, thing.role, thing);
  }
  for (const node of everyNode) if (node.box && /^i?frame$/.test(node.tag)) unknown.push(outward(node.box));
  const isBackdrop = ({ box, style, element }) => {
    const alpha = alphaOf(style.backgroundColor) * style.opacity;
    const covers = areaOf(box) > 0.6 * innerWidth * innerHeight && /fixed|absolute/.test(style.position);
    return box && (element.matches(":modal") || (covers && alpha > 0.2 && alpha < 0.95));
  };
  const idle = everyNode.some(isBackdrop) ? [[0, 0, innerWidth, innerHeight]] : [];
  return JSON.stringify({ elements, parts, unknown, idle });
}
