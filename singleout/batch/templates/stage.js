// The open row's picture, which can be zoomed and dragged.
const ZOOM = { step: 1.5, most: 16, mostToFit: 2, mostToMarks: 6, wheelPixelsPerStep: 100 };
// Room round the picture, and round marks that are zoomed to, for their labels.
const STAGE_MARGIN = 24;
const MAX_STAGE_LABELS = 1000;
const stage = byId("stage");
// Browsers limit how often an address may change.
const REST_MS = 150;
let staged = null;
let resting = null;

function scaleToFit(width, height, most) {
  const room = (side) => side - 2 * STAGE_MARGIN;
  return Math.min(room(stage.offsetWidth) / width, room(stage.offsetHeight) / height, most);
}

const fittingScale = () => scaleToFit(staged.picture.width, staged.picture.height, ZOOM.mostToFit);

/** Where a point of the window lies in the picture; by default, the middle of the stage. */
function pointUnder({ x, y } = middleOfStage()) {
  const shown = stage.firstChild.getBoundingClientRect();
  return { x: (x - shown.left) / staged.scale, y: (y - shown.top) / staged.scale };
}

function middleOfStage() {
  const { left, top } = stage.getBoundingClientRect();
  return { x: left + stage.clientWidth / 2, y: top + stage.clientHeight / 2 };
}

/** Draw at `scale`, with the picture's `point` under the window's point `at`. */
function zoomTo(scale, point = pointUnder(), at = middleOfStage()) {
  const { picture, marks, name } = staged;
  staged.scale = Math.min(Math.max(scale, Math.min(fittingScale(), 1)), ZOOM.most);
  stage.replaceChildren(markedPicture(picture, marks, { name, scale: staged.scale, maxLabels: MAX_STAGE_LABELS }));
  const under = pointUnder(at);
  stage.scrollBy((point.x - under.x) * staged.scale, (point.y - under.y) * staged.scale);
  byId("zoom").value = `${Math.round(100 * staged.scale)}%`;
  keepView();
}

const zoomBy = (steps, ...anchor) => zoomTo(staged.scale * ZOOM.step ** steps, ...anchor);
const zoomToFit = () => zoomTo(fittingScale(), { x: 0, y: 0 });

function zoomToMarks() {
  const marks = staged.marks.filter((mark) => mark.role !== "other");
  if (!marks.length) return;
  const [x0, y0, x1, y1] = boundsOf(marks);
  zoomTo(scaleToFit(x1 - x0, y1 - y0, ZOOM.mostToMarks), { x: (x0 + x1) / 2, y: (y0 + y1) / 2 });
}

/** Another view of the same row keeps the zoom. A `view` is a zoom in percent, then a point. */
function showOnStage(row, picture, marks, view = "") {
  const isSameRow = staged?.row === row && staged.view === view;
  const [percent, x, y] = view.split(" ").map(Number);
  staged = picture && { row, picture, marks, view, name: row.image, scale: staged?.scale };
  if (!staged) stage.replaceChildren();
  else if (isSameRow) zoomTo(staged.scale);
  else if (percent > 0 && Number.isFinite(x + y)) zoomTo(percent / 100, { x, y });
  else zoomToFit();
}

/** Put the zoom and the middle of the stage in the address, once they have come to rest. */
function keepView() {
  clearTimeout(resting);
  resting = setTimeout(() => {
    if (!staged) return;
    const { x, y } = pointUnder();
    const isFitted = Math.abs(staged.scale / fittingScale() - 1) < 0.01;
    staged.view = isFitted ? "" : [100 * staged.scale, x, y].map(Math.round).join(" ");
    if (staged.view !== chosen().view) history.replaceState(null, "", addressWith({ view: staged.view }));
  }, REST_MS);
}

stage.addEventListener("scroll", keepView);
byId("zoom-in").addEventListener("click", () => zoomBy(1));
byId("zoom-out").addEventListener("click", () => zoomBy(-1));
byId("zoom-fit").addEventListener("click", zoomToFit);
byId("zoom-full").addEventListener("click", () => zoomTo(1));
byId("zoom-marks").addEventListener("click", zoomToMarks);
byId("viewer").addEventListener("keydown", (event) => {
  const steps = { "+": 1, "=": 1, "-": -1 }[event.key];
  if (steps && staged && !event.ctrlKey && !event.metaKey) zoomBy(steps);
});
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return; // which a pinch on a touchpad sets too
  event.preventDefault();
  zoomBy(-event.deltaY / ZOOM.wheelPixelsPerStep, pointUnder(event), event);
}, { passive: false });
stage.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1) stage.scrollBy(-event.movementX, -event.movementY);
});
