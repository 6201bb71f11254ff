// HTML, and the attributes that tell truth.js what it shows.

const flags = (state) => Object.keys(state).filter((k) => state[k]).map((k) => ` data-${k}`).join("");
// An element. What is drawn within a control is its own, and writing outside any is a text for each block.
const role = (name, state = {}) => ` data-role="${name}"${flags(state)}`;
// A drawn part. Outside any control it is an element too.
const part = (kind) => ` data-part="${kind}"`;
const faced = (name, state) => role(name, state) + part(name);
// One element that is drawn in several places: put the result on each.
let lastKey = 0;
const scattered = (name, state) => `${role(name, state)} data-key="${++lastKey}"`;
const VALUE = " data-value"; // Writing that is a control's value, not its label.
const DECOR = " data-decor"; // Separators, which are no parts.
const IDLE = " data-idle"; // Out of play.
const COVER = " data-cover"; // Hides whatever comes before it.
const SCROLLED = " data-scrolled"; // May be scrolled some way down.

const flex = (gap, more = "") => `display:flex;align-items:center;gap:${gap}px;${more};`;
const div = (style, inner = "", tags = "") => `<div ${tags} style="${style}">${inner}</div>`;
const span = (style, inner = "", tags = "") => `<span ${tags} style="${style}">${inner}</span>`;
const line = (gap, inner, more = "", tags = "") => div(flex(gap, more), inner, tags);
const stack = (gap, inner, more = "", tags = "") => div(`display:flex;flex-direction:column;gap:${gap}px;${more}`, inner, tags);
const grid = (across, gap, inner, more = "", tags = "") =>
  div(`display:grid;grid-template-columns:repeat(${across},minmax(0,1fr));gap:${gap}px;${more}`, inner, tags);
const pane = (inner, more = "", tags = "") => div(`flex:1;min-width:0;min-height:0;overflow:hidden;${more}`, inner, tags);
const panes = (inner) => pane(inner, "display:flex");
const SPACER = div("flex:1");
const CENTRED = "justify-content:center;";
const APART = "justify-content:space-between;";
const BOLD = "font-weight:700;";
const CUT = "white-space:nowrap;overflow:hidden;text-overflow:ellipsis;";

const label = (inner, style = "", tags = "") => div(`white-space:nowrap;${style}`, inner, tags);
const small = (inner = phrase(), style = "") => div(`color:${theme.muted};font-size:max(10px,.87em);${style}`, inner);
const title = (scale = between(1.05, 1.9), inner = topic(), style = "") =>
  div(`font:${theme.titleWeight} ${scale}em/1.25 '${theme.titleFont}';${style}`, inner, role("text", { heading: true }));
const link = (inner = pick(action, topic)(), style = theme.link) => span(style, inner, role("link"));
const separator = (mark) => span("opacity:.5", mark, DECOR);
