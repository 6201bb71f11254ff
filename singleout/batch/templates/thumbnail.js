// A row's picture in the list: all of it or, where the marks would be specks, the part with them.
const THUMBNAIL = { width: 300, height: 200, margin: 20, maxLabels: 30, smallestMark: 14, leastZoom: 1.5 };

/** The box of the picture to show in `width` screen pixels, and its scale. */
function thumbnailView(picture, marks, width) {
  const scaleFor = (across, down) => Math.min(width / across, THUMBNAIL.height / down);
  const whole = { box: [0, 0, picture.width, picture.height], scale: scaleFor(picture.width, picture.height) };
  if (!marks.length) return whole;
  const [x0, y0, x1, y1] = boundsOf(marks);
  const smallest = Math.min(...marks.map(({ box }) => Math.max(box[2] - box[0], box[3] - box[1])));
  const scale = Math.min(THUMBNAIL.smallestMark / smallest, scaleFor(x1 - x0, y1 - y0), 1);
  if (scale < THUMBNAIL.leastZoom * whole.scale) return whole;
  const [x, y, halfWidth, halfHeight] = [x0 + x1, y0 + y1, width / scale, THUMBNAIL.height / scale].map((n) => n / 2);
  return { box: [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight], scale, isDetail: true };
}

function thumbnail(row, href) {
  const [deficiency] = deficienciesOf(row);
  const picture = pictureOf(row, deficiency);
  if (!picture) return null;
  const { margin, maxLabels } = THUMBNAIL;
  const marks = marksOf(row, { deficiency });
  const room = Math.min(THUMBNAIL.width, byId("rows").clientWidth - 2 * margin);
  const { box, scale, isDetail } = thumbnailView(picture, marks, room);
  const [x0, y0, x1, y1] = box.map((value) => value * scale);
  const marked = markedPicture(picture, marks, { name: row.image, scale, maxLabels });
  marked.style.translate = `${margin - x0}px ${margin - y0}px`;
  const style = `width:${x1 - x0 + 2 * margin}px;height:${y1 - y0 + 2 * margin}px`;
  const caption = [isDetail && "Part of the picture", deficiency && `Seen with ${deficiency}`].filter(Boolean).join(". ");
  return html("a", { class: "thumbnail", href, tabindex: -1 },
    html("div", { class: "frame", style }, marked),
    caption && html("small", {}, caption));
}
