// A control's box, label and name, once its text and icons have been gathered.

// Gives the control its box, words and states. False if it is unseen, or only wraps another.
function finishControl(control, nodes, sight) {
  const { node, pieces, graphics, inner, role } = control;
  const isForm = TOGGLES.includes(role) || ENTRIES.includes(role);
  control.states = [...new Set([...statesOf(node, role), ...(control.states ?? [])])];
  const isWrapper = !pieces.length && inner.length && (inner.length === 1 || !graphics.length);
  if (isWrapper && !(role === "dropdown" && inner[0].role !== "field")) {
    const [heir] = inner;
    if (/^(tab|menu item|dropdown)$/.test(role) && /^(link|button|field)$/.test(heir.role))
      heir.role = role;
    if (!graphics.length || heir.role !== "badge") {
      Object.assign(heir, { states: control.states }).graphics.push(...graphics);
      return false;
    }
  }
  control.box = TOGGLES.includes(role)
    ? toggleBox(control, nodes, sight)
    : controlBox(control, sight);
  if (!control.box) return false;
  control.icon = isForm ? null : iconOf(control);
  if (ENTRIES.includes(role)) control.others = valuesOf(control);
  else control.text = isForm ? joined(pieces) : captionOf(control);
  if (isForm) return true;
  if (SYMBOLS.has(control.text)) [control.icon, control.text] = [SYMBOLS.get(control.text), null];
  const title = lineOf(pieces[0]?.node, 3).find(each => /^h[1-6]$/.test(each.tag));
  if (title) control.level = headingLevel(title);
  if (control.text) return true;
  const picture = graphics.find(graphic => graphic.role !== "icon");
  if (picture) control.role = "picture";
  else if (control.icon !== null && role !== "tab") control.role = "button";
  const isDrawn = isFilled(node.style) || isOutlined(node.style) || node.tag === "input";
  return (
    Boolean(picture) ||
    control.icon !== null ||
    isDrawn ||
    (node.tag === "button" && node.last > node.order)
  );
}

function iconOf({ node, graphics, pieces }) {
  const icons = graphics.filter(graphic => graphic.role === "icon").map(graphic => graphic.icon);
  if (icons.length) return icons.find(Boolean) ?? iconWords(node);
  const isPainted =
    hasImage(node.style) && (!pieces.length || node.style.backgroundRepeat === "no-repeat");
  return isPainted || hasGlyph(node) ? iconWords(node) : null;
}

function controlBox({ node, pieces, graphics, inner, role }, sight) {
  const content = around([boxOfPieces(pieces), ...graphics.map(graphic => graphic.box)]);
  if (node.style.display === "inline" && content) {
    // The middle of a link that wraps may be off it.
    const lines = pieces.flatMap(piece => piece.lines);
    const wraps =
      node.element.getClientRects().length > 1 &&
      lines.some(line => line[0] < lines[0][0] - THINNEST);
    return wraps ? largest(lines) : around([content, sight.seenPart(node, node.box)]);
  }
  // An open branch of a tree holds its items, but is clicked on its own line.
  if (inner.some(each => each.role === role) && content) return content;
  const isField = ENTRIES.includes(role);
  if (!content && !isField && node.element.innerText?.trim() && !isSmall(node.rect)) return null;
  return (
    sight.seenPart(
      node,
      node.box,
      role === "text area" && !isSmall(node.rect) && Boolean(content),
    ) ?? content
  );
}

// A styled toggle hides its input, and shows a label or a sibling in its place.
function toggleBox({ node }, nodes, sight) {
  const own = sight.seenPart(node, node.box);
  if (own) return own;
  if (node.box || !node.parent.isShown) return null;
  const isTight = each => each.box && heightOf(each.rect) <= TALLEST_CONTROL;
  const label = declaredLabels(node, nodes).find(isTight);
  if (label) {
    const box = sight.seenPart(label, label.box);
    const input = shared(node.rect, node.clip);
    return box && input && gapBetween(box, input) < LARGEST_ICON ? around([box, input]) : box;
  }
  const isStandIn =
    node.parent.box && widthOf(node.parent.rect) <= TALLEST_CONTROL && isTight(node.parent);
  return isStandIn ? sight.seenPart(node.parent, node.parent.box) : null;
}

function labelControls(controls, texts, nodes) {
  const forms = controls.filter(
    ({ role, text }) => !text && (TOGGLES.includes(role) || ENTRIES.includes(role)),
  );
  const give = (control, labels) => {
    if (!labels.length) return;
    control.text = labels.map(label => label.text).join(" ");
    for (const label of labels) label.control = control;
    const box = around(labels.map(label => label.box));
    if (TOGGLES.includes(control.role) && gapBetween(box, control.box) < LARGEST_ICON) {
      control.box = around([control.box, box]);
    }
  };
  for (const control of forms) {
    const labels = declaredLabels(control.node, nodes);
    if (TOGGLES.includes(control.role)) for (const label of labels) label.labels = control;
    give(
      control,
      texts.filter(text => labels.some(label => holds(label, text.node))),
    );
  }
  for (const control of forms)
    if (!control.text) give(control, [adjacentLabel(control, texts)].filter(Boolean));
}

function nameOf({ node, graphics, role, others }) {
  const given = [node, ...graphics.map(graphic => graphic.node)].map(hiddenName).find(Boolean);
  if (others) return others.some(Boolean) ? null : given;
  const wrapper = node.parent.element.childElementCount === 1 ? hiddenName(node.parent) : null;
  const isWordy =
    role === "canvas" ||
    usesIconFont(node.style) ||
    graphics.some(each => usesIconFont(each.node.style) && each.node.element.textContent);
  const unseen = isWordy ? null : tidied(node.element.textContent);
  return given ?? wrapper ?? (unseen && hasWords(unseen) && unseen.length < 60 ? unseen : null);
}
