// Icons and pictures, and the words that the page has for them.

const NOT_ICON_WORDS = new RegExp(
  "^(fa[srlbdw]?|bi|mdi|ti|ri|ui|el|mui|svg|png|gif|img|icons?|ico|(glyph|oct|cod|ant)icon|feather|" +
    "lucide|material|symbols|outlined?|solid|regular|fill(ed)?|rounded|fw|xs|sm|md|lg|xl|btn|button|notext|root|container|.|.*\\d.*)$",
);
const SYMBOLS = byWord({
  close: "× ✕ ✖ ✗ ⨯",
  menu: "☰ ≡",
  more: "⋮ ⋯ …",
  check: "✓ ✔",
  star: "★ ☆",
});

const usesIconFont = style => /icon|awesome|material symbols/i.test(style.fontFamily.split(",")[0]);
const hasImage = style => /url\(/.test(style.backgroundImage + style.maskImage);

function hasGlyph(node) {
  return ["::before", "::after"].some(side => {
    const style = getComputedStyle(node.element, side);
    if (style.content === "none" || style.display === "none" || style.opacity === "0") return false;
    const isGlyph = /^"\s*[\p{Co}\p{So}×]|^url/u.test(style.content);
    return isGlyph || hasImage(style) || (usesIconFont(style) && style.content !== '""');
  });
}

// A thinner box is a rule or a border.
const THINNEST_SHAPE = 8;

// "icon", "shape", "picture" or "canvas" for a node that is drawn and not written.
function graphicRole(node) {
  const { tag, style, rect, element } = node;
  if (!node.box || element.ownerSVGElement) return null;
  const isDrawing = /^(svg|canvas|img|video|object|embed)$/.test(tag);
  if (isDrawing && isSmall(rect)) return "icon";
  if (isDrawing) return tag === "canvas" || tag === "svg" ? "canvas" : "picture";
  if (node.last > node.order || /^(input|select|textarea|i?frame)$/.test(tag)) return null;
  const written = element.textContent.trim();
  const isLigature = isSmall(rect) || /^[a-z\d_]+$/.test(written);
  if (written) return usesIconFont(style) && isLigature ? "icon" : null;
  if (hasImage(style) && isSmall(rect)) return "icon";
  if (hasImage(style)) return style.backgroundSize === "cover" ? "picture" : null;
  const sides = [widthOf(rect), heightOf(rect)];
  if (Math.max(...sides) <= TALLEST_CONTROL && hasGlyph(node)) return "icon";
  const isDrawn = isFilled(style) || isOutlined(style);
  const isBackdrop = sides[0] > innerWidth / 2 && sides[1] > innerHeight / 2;
  return isDrawn && !isBackdrop && Math.min(...sides) >= THINNEST_SHAPE ? "shape" : null;
}

function iconWords(node) {
  const { element, style } = node;
  const source =
    attribute(node, "src") ?? /url\("(.*?)"/.exec(style.backgroundImage + style.maskImage)?.[1];
  const isIconClass = /^(fa|bi|mdi|ti|ri|bx|la|ni|ph|pi|i|feather|lucide)-|icon[-_]|[-_]icon$/i;
  const classes = [...element.classList].filter(name => isIconClass.test(name));
  const names = [
    usesIconFont(style) && element.textContent,
    ...["data-icon", "data-feather", "data-testid", "icon"].map(name => attribute(node, name)),
    element.querySelector("use")?.href.baseVal.split("#")[1],
    ...classes
      .sort((a, b) => /icon$/i.test(a) - /icon$/i.test(b))
      .map(name => name.replace(/^.*icon(font)?[-_]/i, "")),
    !/^(data|blob):|sprite/.test(source) && /([^/]+)\.\w+(\?.*)?$/.exec(source ?? "")?.[1],
  ];
  const meant = name =>
    wordsIn(name || "")
      .filter(word => !NOT_ICON_WORDS.test(word))
      .join(" ");
  return names.map(meant).find(Boolean) ?? "";
}
