// What the page says of a row.
function badge(row) {
  const text = statuses[row.status] + (row.asExpected ? ", as expected" : "");
  return html("span", { class: `badge ${row.passed ? "passed" : "failed"}` }, text);
}

const titleOf = (row) => row.phrase ?? row.image ?? row.place;

function account(row) {
  const [likeliest] = candidatesOf(row);
  const isMeant = row.marks?.targets || row.marks?.picked;
  const whose = likeliest && !isMeant ? `, for object ${likeliest.object}` : "";
  const confidence = row.confidence && `confidence ${row.confidence.toFixed(2)}`;
  const source = [row.image, row.place, row.id, confidence].filter(Boolean).join(" · ");
  return [
    html("p", { class: "source" }, source),
    row.own && html("p", { class: "own" }, ...row.own.map(([name, cell]) => html("span", {}, `${name}: `, html("b", {}, cell)))),
    row.reason && html("p", { class: "reason" }, row.reason),
    row.suggestion && html("p", {}, `Say instead${whose}: `, html("strong", {}, row.suggestion)),
    row.changed && html("p", { class: "warning" }, "The picture has changed since it was scored."),
  ];
}

function degreesTable(row) {
  const candidates = candidatesOf(row);
  if (!candidates.length) return null;
  const roles = rolesOf(row);
  const words = Object.keys(candidates[0].words);
  const heading = (text) => html("th", { scope: "col" }, text);
  const cell = (value) => html("td", { class: value < goodFit ? "weak" : "" }, value?.toFixed(2));
  const line = ({ object, degree, probability, words: fits }) =>
    html("tr", {},
      html("th", { scope: "row" }, roles.has(object) && html("span", { class: `swatch ${roles.get(object)}` }), String(object)),
      ...[...words.map((word) => fits[word]), degree, probability].map(cell));
  const table = html("table", {},
    html("caption", {}, "How well each word fits, from 0 to 1"),
    html("tr", {}, ...["object", ...words, "whole phrase", "chance of being picked"].map(heading)),
    ...candidates.map(line));
  return html("div", { class: "degrees", tabindex: 0, role: "group", "aria-label": "Degrees" }, table);
}

/** What the table or the picture leaves out. */
function omissions(row) {
  const listed = new Set(candidatesOf(row).map((each) => each.object));
  const unlisted = (row.marks?.fitting ?? []).filter((object) => !listed.has(object));
  const stored = scenes[row.marks?.scene]?.length ?? listed.size;
  return [
    unlisted.length && `Also fitting, but not in the table: ${unlisted.join(", ")}.`,
    row.marks?.partial && "More objects may fit than the results list.",
    stored < row.objects && `The results hold the boxes of only ${counted(stored)} of the ${counted(row.objects)} objects found.`,
    pictureOf(row)?.reduced && "This picture is reduced, to keep the page small.",
  ].filter(Boolean);
}
