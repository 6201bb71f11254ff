// What is asked of a page about one element. browsers.py calls these by name.

// Those that take the element's clicks, and are laid out: itself and its labels.
function partsOf(element) {
  return [element, ...(element.labels ?? [])].filter(each => each.getClientRects().length);
}

function isShown(element) {
  const isArriving = animation =>
    animation.playState === "running" &&
    animation.effect.getComputedTiming().endTime !== Infinity &&
    animation.effect.target?.contains(element);
  const isVisible = each => getComputedStyle(each).visibility === "visible";
  return partsOf(element).some(isVisible) && !element.ownerDocument.getAnimations().some(isArriving);
}

// Scrolls no more than it must, unless that leaves the element under a fixed bar.
function reveal(element) {
  const shown = partsOf(element).reduce((a, b) => (areaOf(b) > areaOf(a) ? b : a));
  for (const place of ["nearest", "center", "end", "start"]) {
    shown.scrollIntoView({ block: place, inline: "nearest", behavior: "instant" });
    if (!isUnderABar(shown)) return;
  }
  shown.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
}

function areaOf(element) {
  const box = element.getBoundingClientRect();
  return box.width * box.height;
}

function isUnderABar(element) {
  for (const [owner, [left, top, right, bottom]] of placesOf(element)) {
    const x = (left + right) / 2, y = (top + bottom) / 2;
    for (const point of [[x, y], [x, top + 1], [x, bottom - 1], [left + 1, y], [right - 1, y]]) {
      let over = owner.getRootNode().elementFromPoint(...point);
      for (; over && !over.contains(owner); over = over.parentElement) {
        if (["fixed", "sticky"].includes(getComputedStyle(over).position)) return true;
      }
    }
  }
  return false;
}

// The element with its box, then each frame around it with that box in the frame's own document.
function placesOf(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const places = [[element, [left, top, right, bottom]]];
  let frame = element.ownerDocument.defaultView.frameElement;
  for (; frame; frame = frame.ownerDocument.defaultView.frameElement) {
    const outer = frame.getBoundingClientRect(), style = getComputedStyle(frame);
    const across = x =>
      outer.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * outer.width / frame.offsetWidth;
    const down = y =>
      outer.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * outer.height / frame.offsetHeight;
    const [x0, y0, x1, y1] = places.at(-1)[1];
    places.push([frame, [across(x0), down(y0), across(x1), down(y1)]]);
  }
  return places;
}

// On a phone, a screenshot shows the visual viewport, which may be a part of the window.
function boxesOf(element) {
  const { offsetLeft, offsetTop } = top.visualViewport;
  return partsOf(element).map(part => {
    const [x0, y0, x1, y1] = placesOf(part).at(-1)[1];
    return [x0 - offsetLeft, y0 - offsetTop, x1 - offsetLeft, y1 - offsetTop];
  });
}

// Null inside a frame from another origin.
function viewWidth() {
  let view = window;
  while (view.frameElement) view = view.parent;
  return view === top ? widthOfScreenshot(view) : null;
}

// The visual viewport leaves out a desktop's scroll bar, which the screenshot has.
function widthOfScreenshot(view) {
  const { width, scale } = view.visualViewport;
  const WIDEST_SCROLL_BAR = 30;
  return scale === 1 && view.innerWidth - width <= WIDEST_SCROLL_BAR ? view.innerWidth : width;
}
