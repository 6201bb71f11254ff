// The words that are seen, joined into runs, and which of them label a control.

const hasWords = text => /[\p{L}\p{N}]/u.test(text);
const tidied = text =>
  text
    ?.toWellFormed()
    .replace(/[\s\p{Co}\u200b]+/gu, " ")
    .trim() || null;

function transformed(text, style) {
  if (style.webkitTextSecurity && style.webkitTextSecurity !== "none") return "";
  if (style.textTransform === "uppercase") return text.toUpperCase();
  if (style.textTransform === "lowercase") return text.toLowerCase();
  if (style.textTransform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, letter => letter.toUpperCase());
}

// A text node's words and the boxes of its lines, as far as they are seen, or null.
function readText(text, node, sight) {
  const { style } = node;
  if (!node.isShown || !node.inner) return null;
  const range = new Range();
  range.selectNodeContents(text);
  const rects = [...range.getClientRects()].map(cornersOf);
  const clipped = rects.map(rect => shared(rect, node.inner));
  if (!clipped.some(Boolean)) return null;
  if (alphaOf(style.color) < FAINTEST && style.backgroundClip !== "text") return null;
  const isLegible = (box, i) => box && heightOf(box) > heightOf(rects[i]) / 2;
  const seen = clipped.map(box => sight.seenPart(node, box));
  const lines = seen.filter(isLegible);
  if (!lines.length) return null;
  const isWhole = rects.every((rect, i) =>
    !clipped[i]
      ? widthOf(rect) < THINNEST
      : isLegible(seen[i], i) && widthOf(seen[i]) > widthOf(rect) - THINNEST,
  );
  const ifSeen = (word, at) => {
    range.setStart(text, at);
    range.setEnd(text, at + word.length);
    const rect = cornersOf(range.getBoundingClientRect());
    const isOn = line => areLevel(line, rect) && areaOf(shared(line, rect)) > 0;
    return lines.some(isOn) ? word : "";
  };
  const words = isWhole ? text.data : text.data.replace(/\S+/g, ifSeen);
  return { node, lines, text: transformed(words, style) };
}

// Pieces that touch are parts of one word.
function joined(pieces) {
  const isApart = (a, b) => !areLevel(a, b) || b[0] - a[2] > 1.5;
  const spaced = (piece, i) =>
    (i && isApart(pieces[i - 1].lines.at(-1), piece.lines[0]) ? " " : "") + piece.text;
  return tidied(pieces.map(spaced).join(""));
}

const boxOfPieces = pieces => around(pieces.flatMap(piece => piece.lines));
const blockOf = node => closest(node, each => !/^(inline|contents)$/.test(each.style.display));

// One block's plain text. A paragraph keeps its links' words, but a single line breaks at them.
function runsOf(pieces) {
  const length = some => some.reduce((sum, piece) => sum + piece.text.trim().length, 0);
  const plain = pieces.filter(piece => !piece.owner);
  const isProse = plain.some(piece => piece.lines.length > 1) && 2 * length(plain) > length(pieces);
  const runs = [[]];
  for (const piece of pieces) {
    const before = runs.at(-1).at(-1)?.lines.at(-1),
      first = piece.lines[0];
    const isSkipped = piece.owner && !isProse;
    const isFar = before && gapBetween(before, first) > heightOf(first);
    const isBelow = before && !areLevel(before, first);
    if (isSkipped || (isFar && isBelow) || (!isProse && (isFar || isBelow))) runs.push([]);
    if (!isSkipped) runs.at(-1).push(piece);
  }
  return runs.filter(run => run.some(piece => !piece.owner && hasWords(piece.text)));
}

function declaredLabels(node, nodes) {
  const { element } = node;
  const ids = attribute(node, "aria-labelledby")?.split(/\s+/) ?? [];
  const named = ids.map(id => element.getRootNode().getElementById(id));
  return [...(element.labels ?? []), ...named].map(each => nodes.get(each)).filter(Boolean);
}

// The text that stands by a control as a label does: after a toggle, before or above an entry.
function adjacentLabel(control, texts) {
  const { box, role, node } = control;
  const isNear = text => {
    const gap = gapBetween(text.box, box),
      em = heightOf(text.pieces[0].lines[0]);
    if (text.control || text.level || text.text.length > 80) return false;
    if (!lineOf(node, 5).some(each => holds(each, text.node))) return false;
    const isMarked =
      text.text.endsWith(":") || lineOf(text.node, 2).some(each => each.tag === "label");
    if (!isMarked && closest(text.node, isCell) !== closest(node, isCell)) return false;
    if (areLevel(text.box, box)) {
      if (text.box[0] > box[0]) return TOGGLES.includes(role) && gap < 1.5 * em;
      return gap < (isMarked ? 15 : 1.5) * em;
    }
    const isAbove = text.box[3] <= box[1] + THINNEST && Math.abs(text.box[0] - box[0]) < em;
    return isAbove && !TOGGLES.includes(role) && gap < (isMarked ? 1.5 : 0.7) * em;
  };
  const cost = text =>
    gapBetween(text.box, box) - (TOGGLES.includes(role) && text.box[0] > box[0] ? 100 : 0);
  return texts.filter(isNear).sort((a, b) => cost(a) - cost(b))[0];
}

function valuesOf({ node, pieces }) {
  const { element, tag, style } = node;
  if (tag === "select") return [element.selectedOptions[0]?.label];
  if (tag !== "input" && tag !== "textarea") return [joined(pieces)];
  if (element.type === "range") return [];
  if (element.value) return element.type === "password" ? [] : [transformed(element.value, style)];
  const isHinted = alphaOf(getComputedStyle(element, "::placeholder").color) >= FAINTEST;
  return isHinted ? [element.placeholder] : [];
}

function captionOf({ node, pieces }) {
  const { element, tag, style } = node;
  if (tag === "option") return tidied(element.label);
  if (tag !== "input") return joined(pieces);
  if (element.type === "color" || element.type === "image") return null;
  if (element.type === "file") return element.multiple ? "Choose Files" : "Choose File";
  const usual = { submit: "Submit", reset: "Reset" }[element.type] ?? "";
  return tidied(transformed(element.getAttribute("value") ?? usual, style));
}

function hiddenName(node) {
  const names = [
    "aria-label",
    "title",
    "alt",
    "data-tooltip",
    "data-original-title",
    "data-bs-original-title",
  ];
  const ids = attribute(node, "aria-labelledby")?.split(/\s+/) ?? [];
  const labels = [
    ...(node.element.labels ?? []),
    ...ids.map(id => node.element.getRootNode().getElementById(id)),
  ];
  const given = [
    ...names.map(name => attribute(node, name)),
    ...labels.map(label => label?.textContent),
  ];
  return given.map(tidied).find(Boolean);
}
