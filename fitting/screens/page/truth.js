// What the DOM says is on the page: faces, icons and lines of text, each with its box.

const STATES = ["checked", "selected", "disabled"];
const statesOf = (element) => STATES.filter((state) => element.closest(`[data-${state}]`));

// The part of a rectangle that no ancestor cuts off, or null.
function shown(rect, element) {
  let box = [rect.left, rect.top, rect.right, rect.bottom];
  for (let up = element; up !== document.body; up = up.parentElement) {
    if (getComputedStyle(up).overflow !== "hidden") continue;
    const { left, top, right, bottom } = up.getBoundingClientRect();
    box = [Math.max(box[0], left), Math.max(box[1], top), Math.min(box[2], right), Math.min(box[3], bottom)];
  }
  return box[2] - box[0] > 2 && box[3] - box[1] > 2 ? box : null;
}

function hasFace(element) {
  const style = getComputedStyle(element);
  const clear = (color) => color === "rgba(0, 0, 0, 0)";
  const bordered = parseFloat(style.borderBottomWidth) > 0 && !clear(style.borderBottomColor);
  return bordered || !clear(style.backgroundColor) || style.backgroundImage !== "none" || style.boxShadow !== "none";
}

function* drawnThings() {
  for (const element of document.querySelectorAll("[data-face],[data-ink]")) {
    const { face, ink, trim, opaque, hole } = element.dataset;
    const box = shown(element.getBoundingClientRect(), element.parentElement);
    if (!box || (face === "button" && !hasFace(element))) continue;
    const loose = !!ink || trim !== undefined;
    yield { kind: face || ink, box, loose, opaque: opaque !== undefined, hole: +(hole ?? -1), states: statesOf(element) };
  }
}

// A "span" is one run of text with one use. Spans that follow each other in a block make a line.
function* writing() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const lines = [];
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    if (!node.data.trim() || element.closest("select,textarea")) continue;
    let block = element;
    while (getComputedStyle(block).display === "inline" && block.tagName !== "text") block = block.parentElement;
    const range = document.createRange();
    range.selectNode(node);
    for (const rect of range.getClientRects()) {
      const box = shown(rect, element);
      if (!box) continue;
      const use = element.closest("[data-use]")?.dataset.use || "plain";
      yield { kind: "span", box, loose: true, use, states: statesOf(element) };
      const last = lines.at(-1);
      if (last?.block === block && Math.abs(last.box[1] - box[1]) < 4) last.box[2] = box[2];
      else lines.push({ block, box: [...box] });
    }
  }
  for (const { box } of lines) yield { kind: "text", box, loose: true, states: [] };
}

const truth = () => [...drawnThings(), ...writing()];
