// One row, open over the list.
const USUAL_VISION = "usual";
const viewer = byId("viewer");
let neighbours = {};

/** A row that fails for some viewers opens as the first of them sees it. */
function deficiencyFor(row, vision) {
  const deficiencies = deficienciesOf(row);
  if (vision === USUAL_VISION) return "";
  return deficiencies.includes(vision) ? vision : (deficiencies[0] ?? "");
}

function showVisions(row, deficiency) {
  const options = deficienciesOf(row).map((name) => new Option(name));
  byId("seen-with").hidden = !options.length;
  byId("vision").replaceChildren(...options, new Option("usual colour vision", USUAL_VISION));
  byId("vision").value = deficiency || USUAL_VISION;
}

function showDetails(row, marks) {
  const notes = [...omissions(row), ...(row.notes ?? [])];
  const key = html("p", { class: "key" }, ...keyTo(new Set(marks.map((mark) => mark.role))));
  const parts = [...account(row), key, degreesTable(row), ...notes.map((note) => html("p", { class: "note" }, note))];
  byId("details").replaceChildren(...parts.filter(Boolean));
}

/** Open `row`, which is one of `among`, or close the viewer if there is no row. */
function showViewer(row, among, { all, vision, view }) {
  if (!row) {
    showOnStage(null, null, []);
    viewer.close();
    return;
  }
  const index = among.indexOf(row);
  neighbours = { previous: among[index - 1], next: among[index + 1] };
  byId("previous-row").disabled = !neighbours.previous;
  byId("next-row").disabled = !neighbours.next;

  const deficiency = deficiencyFor(row, vision);
  const picture = pictureOf(row, deficiency);
  const marks = picture ? marksOf(row, { all, deficiency }) : [];
  byId("title").replaceChildren(badge(row), " ", titleOf(row));
  byId("all").checked = Boolean(all);
  viewer.classList.toggle("no-picture", !picture);
  showVisions(row, deficiency);
  showDetails(row, marks);
  if (!viewer.open) {
    viewer.showModal();
    (picture ? stage : byId("close")).focus({ preventScroll: true });
  }
  showOnStage(row, picture, marks, view);
}

byId("previous-row").addEventListener("click", () => go({ row: neighbours.previous.key, view: "" }));
byId("next-row").addEventListener("click", () => go({ row: neighbours.next.key, view: "" }));
byId("all").addEventListener("change", ({ target }) => go({ all: target.checked && "1" }, { minor: true }));
byId("vision").addEventListener("change", ({ target }) => go({ vision: target.value }, { minor: true }));
byId("close").addEventListener("click", () => viewer.close());
