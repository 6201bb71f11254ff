// Which objects a row marks, and as what. An object with two parts to play gets the first.
const ROLES = {
  meant: "target, or the object picked",
  aimed: "the place that you gave",
  confused: "mistaken for it",
  destination: "destination",
  rival: "also fits, or fits instead",
  other: "other object",
};

function rolesOf(row, { all = false, deficiency = "" } = {}) {
  const { targets, picked = [], fitting = [], aimed, destination, confused = {}, scene } = row.marks ?? {};
  const numbers = (candidates) => candidates.map((each) => each.object);
  const everything = scenes[scene]?.keys() ?? numbers(candidatesOf(row));
  // When nothing fits, the reason speaks of the objects that fit in part.
  const fitsInPart = (each) => Object.values(each.words).some((degree) => degree >= goodFit);
  const nearest = ["no_match", "unsure"].includes(row.status) && !targets ? numbers(candidatesOf(row).filter(fitsInPart)) : [];
  const members = {
    meant: targets ?? (aimed ? [] : picked),
    aimed: [],
    confused: confused[deficiency] ?? Object.values(confused).flat(),
    destination: destination?.fitting ?? [],
    rival: fitting,
    other: all ? everything : nearest,
  };
  const roles = new Map();
  for (const role of Object.keys(ROLES)) {
    for (const object of members[role]) if (!roles.has(object)) roles.set(object, role);
  }
  return roles;
}

/** Each marked object that has a box, and each place where the target was said to be. */
function marksOf(row, options) {
  const boxes = scenes[row.marks?.scene] ?? [];
  const ownBoxes = new Map(candidatesOf(row).map((each) => [each.object, each.box]));
  const objects = [...rolesOf(row, options)].map(([object, role]) =>
    ({ label: String(object), role, box: ownBoxes.get(object) ?? boxes[object] }));
  const aimed = (row.marks?.aimed ?? []).map((place) =>
    ({ label: "given", role: "aimed", box: place.length === 4 ? place : [...place, ...place] }));
  return [...objects.filter((mark) => mark.box), ...aimed];
}

/** The box that holds all of `marks`. */
const boundsOf = (marks) =>
  [Math.min, Math.min, Math.max, Math.max].map((most, side) => most(...marks.map((mark) => mark.box[side])));

function keyTo(roles) {
  const used = Object.keys(ROLES).filter((role) => roles.has(role));
  return used.map((role) => html("span", {}, html("span", { class: `swatch ${role}` }), ROLES[role]));
}
