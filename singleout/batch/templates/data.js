// The page's data, and how elements are made from it. Users' text is only ever set as text.
const byId = (id) => document.getElementById(id);
const { rows, pictures, scenes, statuses, goodFit } = JSON.parse(byId("data").textContent);

function html(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

const counted = (number) => number.toLocaleString("en");

function candidatesOf(row) {
  return (row.candidates ?? []).map(([object, box, degree, probability, words]) =>
    ({ object, box, degree, probability, words }));
}

/** The row's picture, as seen with `deficiency` if there is such a view; null if it has none. */
function pictureOf(row, deficiency) {
  const picture = pictures[row.seenWith?.[deficiency]] ?? pictures[row.picture];
  if (!picture) return null;
  const [[width, height], uri, reduced] = picture;
  return { width, height, uri, reduced };
}

const deficienciesOf = (row) => Object.keys(row.seenWith ?? {});
