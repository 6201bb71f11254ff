// Only one page of rows is in the document at a time, and users' text is only ever set as text.
const PAGE_ROWS = 50;
const { rows, pictures } = JSON.parse(document.getElementById("data").textContent);
const filters = document.getElementById("filters");
let matching = rows;
let first = 0;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function thumbnail(row, candidates) {
  const picture = pictures[row.picture];
  if (!picture) return null;
  const [width, height] = picture.size;
  const fontSize = Math.max(width / 320, height / 240) * 14;
  const marks = candidates.toReversed().flatMap(({ object, box: [x0, y0, x1, y1], fits }) => [
    svg("rect", {
      x: x0, y: y0, width: x1 - x0, height: y1 - y0,
      class: object === (row.target ?? row.object) ? "meant" : fits ? "rival" : "",
    }),
    svg("text", { x: x0, y: Math.max(y0, fontSize), "font-size": fontSize }, String(object)),
  ]);
  const image = svg("image", { href: picture.uri, width, height, preserveAspectRatio: "none" });
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": row.image }, image, ...marks);
}

function explanation(row, candidates) {
  if (!candidates.length) return null;
  const words = Object.keys(candidates[0].words);
  const headings = ["object", ...words, "degree", "probability"];
  const cell = (value) => html("td", { class: value < 0.5 ? "weak" : "" }, value.toFixed(2));
  const line = (each) =>
    html("tr", {},
      html("th", {}, each.object === row.target ? `target ${each.object}` : String(each.object)),
      ...[...words.map((word) => each.words[word]), each.degree, each.probability].map(cell));
  return html("table", {}, html("tr", {}, ...headings.map((text) => html("th", {}, text))), ...candidates.map(line));
}

function article(row) {
  const candidates = row.candidates.map(([object, box, degree, probability, words, fits]) =>
    ({ object, box, degree, probability, words, fits }));
  const whose = row.target === undefined && candidates.length ? `, for object ${candidates[0].object}` : "";
  const source = [row.image, `row ${row.row}`, row.id].filter(Boolean).join(" · ");
  return html("article", { class: row.passed ? "passed" : "failed", "data-verdict": row.verdict },
    thumbnail(row, candidates),
    html("div", {},
      html("h2", {}, html("span", { class: "verdict" }, row.verdict), row.phrase),
      html("p", { class: "source" }, source),
      row.fault && html("p", {}, row.fault),
      row.passed && row.expect !== "unique" && html("p", {}, "as expected"),
      row.suggestion && html("p", {}, `Say instead${whose}: `, html("strong", {}, row.suggestion)),
      row.notes && html("p", { class: "notes" }, row.notes),
      explanation(row, candidates)));
}

function show(start) {
  first = start;
  const page = matching.slice(first, first + PAGE_ROWS);
  const [from, to, total] = [first + 1, first + page.length, matching.length].map((n) => n.toLocaleString("en"));
  document.getElementById("rows").replaceChildren(...page.map(article));
  document.getElementById("place").textContent = page.length ? `${from} to ${to} of ${total}` : "No rows";
  document.getElementById("previous").disabled = first === 0;
  document.getElementById("next").disabled = first + PAGE_ROWS >= matching.length;
  scrollTo(0, 0);
}

function filter() {
  const verdict = filters.elements.verdict.value;
  const sought = filters.elements.search.value.toLowerCase();
  matching = rows.filter((row) =>
    (!verdict || (verdict === "failing" ? !row.passed : row.verdict === verdict)) &&
    [row.phrase, row.image, row.id].some((text) => text?.toLowerCase().includes(sought)));
  show(0);
}

filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("previous").addEventListener("click", () => show(first - PAGE_ROWS));
document.getElementById("next").addEventListener("click", () => show(first + PAGE_ROWS));
filter();
