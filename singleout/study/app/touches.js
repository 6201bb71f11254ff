"use strict";
// Which object a touch is on. Everything here is in the picture's pixels.

/** The sides of an outline, whose rings are each x0, y0, x1, y1, ... */
function sides(outline) {
  return outline.flatMap(ring => Array.from({ length: ring.length / 2 }, (_, corner) =>
    [0, 1, 2, 3].map(step => ring[(2 * corner + step) % ring.length])));
}

function distanceToSide([x0, y0, x1, y1], x, y) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x0 + share * dx - x, y0 + share * dy - y);
}

/** How far a point is from an outline: 0 inside, where a ray from it crosses an odd number of sides. */
function distance(outline, x, y) {
  const all = sides(outline);
  const crossed = all.filter(([x0, y0, x1, y1]) =>
    (y0 > y) !== (y1 > y) && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0));
  if (crossed.length % 2) return 0;
  return all.reduce((least, side) => Math.min(least, distanceToSide(side, x, y)), Infinity);
}

const outlineOf = ([x0, y0, x1, y1]) => [[x0, y0, x1, y0, x1, y1, x0, y1]];

function boxOf(outline) {
  const [xs, ys] = [0, 1].map(axis => sides(outline).map(side => side[axis]));
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  return { left, top, right, bottom, area: (right - left) * (bottom - top) };
}

function liesIn(inner, outer) {
  return inner.left >= outer.left && inner.right <= outer.right
    && inner.top >= outer.top && inner.bottom <= outer.bottom;
}

/**
 * The index of the object that a touch counts for, or null.
 *
 * That is the smallest object under it, unless it has just missed one that lies in that object, as
 * a button lies in a panel. A touch on one of the target's parts counts for the target.
 * Where the user gave the target as a box, a touch in it is right, and a part counts only there.
 */
function objectAt(trial, x, y) {
  const offBox = trial.box ? distance(outlineOf(trial.box), x, y) : Infinity;
  if (offBox === 0) return trial.target;
  const near = trial.objects
    .map((outline, index) => ({ index, away: distance(outline, x, y), ...boxOf(outline) }))
    .filter(each => each.away <= trial.reach)
    .sort((a, b) => a.away - b.away || a.area - b.area);
  if (near.length === 0) return offBox <= trial.reach ? trial.target : null;
  const [first, ...others] = near;
  const missed = first.away === 0 && others.find(each => each.away > 0 && liesIn(each, first));
  const { index } = missed || first;
  const isPart = trial.parts?.includes(index) && (!trial.box || offBox <= trial.reach);
  return isPart ? trial.target : index;
}
