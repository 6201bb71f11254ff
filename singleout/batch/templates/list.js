// The rows that the filters let through. Only one page of them is in the document at a time.
const PAGE_ROWS = 50;
const filters = byId("filters");
const rowsByKey = new Map(rows.map((row) => [row.key, row]));
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searched = rows.map((row) => plain([row.phrase, row.image, row.id, row.place, row.reason, ...(row.own ?? []).map(([, cell]) => cell)].join(" ")));
let listed = { page: 1, identity: null };

/** Every word of the search must be somewhere in the row, in any order. */
function matchingRows({ show, search }) {
  const words = plain(search).split(/\s+/);
  const isShown = (row) => !show || (show === "failing" ? !row.passed : row.status === show);
  return rows.filter((row, index) => isShown(row) && words.every((word) => searched[index].includes(word)));
}

function article(row) {
  const href = addressWith({ ...NO_ROW, row: row.key });
  const title = html("h2", {}, badge(row), " ", html("a", { href, id: `row-${row.key}` }, titleOf(row)));
  return html("article", {}, html("div", {}, title, ...account(row)), thumbnail(row, href));
}

function showList(matching, page) {
  const first = (page - 1) * PAGE_ROWS;
  const shown = matching.slice(first, first + PAGE_ROWS);
  const [from, to, total] = [first + 1, first + shown.length, matching.length].map(counted);
  byId("rows").replaceChildren(...shown.map(article));
  byId("key").replaceChildren(...keyTo(new Set(shown.flatMap((row) => marksOf(row).map((mark) => mark.role)))));
  byId("place").textContent = shown.length ? `${from} to ${to} of ${total}` : "No rows";
  const pages = Array.from({ length: Math.ceil(matching.length / PAGE_ROWS) }, (_, index) => index + 1);
  byId("page").replaceChildren(...pages.map((number) => new Option(`Page ${number}`, number)));
  Object.assign(byId("page"), { value: page, hidden: pages.length < 2 });
  byId("previous").disabled = page === 1;
  byId("next").disabled = first + PAGE_ROWS >= matching.length;
}

/** The page that holds the open row, or else the one asked for. */
function pageOf(matching, open, asked) {
  const page = Math.floor(matching.indexOf(open) / PAGE_ROWS) + 1 || Number.parseInt(asked) || 1;
  return Math.max(1, Math.min(page, Math.ceil(matching.length / PAGE_ROWS)));
}

function showPage() {
  const choices = chosen();
  const matching = matchingRows(choices);
  const open = rowsByKey.get(choices.row);
  const page = pageOf(matching, open, choices.page);
  const identity = JSON.stringify([choices.show, choices.search, page]);
  if (identity !== listed.identity) showList(matching, page);
  listed = { page, identity };
  for (const radio of filters.querySelectorAll("[name=show]")) radio.checked = radio.value === choices.show;
  if (filters.elements.search.value !== choices.search) filters.elements.search.value = choices.search;
  showViewer(open, matching, choices);
}

function turnTo(page) {
  go({ page });
  byId("rows").focus({ preventScroll: true });
  scrollTo(0, 0);
}

filters.addEventListener("input", ({ target }) => {
  const isTypingOn = target.name === "search" && Boolean(chosen().search);
  go({ [target.name]: target.value, page: "" }, { minor: isTypingOn });
});
filters.addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => turnTo(listed.page - 1));
byId("next").addEventListener("click", () => turnTo(listed.page + 1));
byId("page").addEventListener("change", ({ target }) => turnTo(target.value));
viewer.addEventListener("close", () => {
  const { row } = chosen();
  if (viewer.open || !row) return; // the address closed it
  go({ ...NO_ROW, page: listed.page > 1 && listed.page });
  byId(`row-${row}`)?.focus();
});
addEventListener("popstate", showPage);
showPage();
