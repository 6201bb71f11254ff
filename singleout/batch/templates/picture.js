// A picture with its marks. Lines and labels lie outside the boxes and keep their size at any zoom.
const LABEL = { height: 15, characterWidth: 7, padding: 5, gap: 4 };
// A label may lie on an object only if it hides less of it than this.
const MAX_HIDDEN_SHARE = 0.1;

const areaOf = ([x0, y0, x1, y1]) => Math.max(x1 - x0, 0) * Math.max(y1 - y0, 0);
const sharedArea = (a, b) =>
  areaOf([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
const placedAt = ([x0, y0, x1, y1]) => `left:${x0}px;top:${y0}px;width:${x1 - x0}px;height:${y1 - y0}px`;

/** A free place beside `box` for a label, or undefined: zooming in then makes room. */
function labelPlace(label, box, boxes, labels) {
  const [x0, y0, x1, y1] = box;
  const { height, gap } = LABEL;
  const width = label.length * LABEL.characterWidth + LABEL.padding;
  const corners = [[x0 - gap, y0 - gap - height], [x0 - gap, y1 + gap], [x1 + gap, y0], [x0 - gap - width, y0]];
  const isFree = (place) =>
    labels.every((other) => !sharedArea(place, other)) &&
    boxes.every((other) => sharedArea(place, other) <= MAX_HIDDEN_SHARE * areaOf(other));
  return corners.map(([x, y]) => [x, y, x + width, y + height]).find(isFree);
}

/** `scale` is screen pixels for each of the picture's. Only the first `maxLabels` marks get one. */
function markedPicture(picture, marks, { name, scale, maxLabels }) {
  const boxes = marks.map((mark) => mark.box.map((value) => value * scale));
  const outlines = marks.map(({ label, role }, index) =>
    html("span", { class: `box ${role}`, style: placedAt(boxes[index]), title: label }));
  const places = [];
  const labels = marks.slice(0, maxLabels).flatMap(({ label, role }, index) => {
    const place = labelPlace(label, boxes[index], boxes, places);
    if (!place) return [];
    places.push(place);
    return html("span", { class: `label ${role}`, style: placedAt(place), "aria-hidden": true }, label);
  });
  const image = html("img", { loading: "lazy", draggable: false, alt: name, src: picture.uri });
  const style = `width:${picture.width * scale}px;height:${picture.height * scale}px`;
  return html("div", { class: "picture", style }, image, ...outlines.reverse(), ...labels);
}
