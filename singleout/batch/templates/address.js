// All that is chosen on the page lives in its address, so links, Back and reloading keep it.
const CHOICES = ["show", "search", "page", "row", "all", "vision", "view"];
const NO_ROW = { row: "", all: "", vision: "", view: "" };

function chosen() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(CHOICES.map((name) => [name, given.get(name) ?? ""]));
}

function addressWith(changes) {
  const choices = Object.entries({ ...chosen(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(choices)}`;
}

/** Show the page with `changes`. A `minor` one makes no step for Back to undo. */
function go(changes, { minor = false } = {}) {
  history[minor ? "replaceState" : "pushState"](null, "", addressWith(changes));
  dispatchEvent(new PopStateEvent("popstate"));
}
