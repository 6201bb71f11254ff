"use strict";
// One trial on the screen: its picture, its spoken instruction, and the touches that it gets.

const $ = id => document.getElementById(id);
const wait = ms => new Promise(resolve => setTimeout(resolve, ms));
const nextFrame = () => new Promise(requestAnimationFrame);
// The standard's tallest and widest shape, with its label, as a share of the display's side.
const STANDARD_ROOM = 0.36;
// How far an arrow key moves the pointer, as a share of the picture's longer side; and with Shift.
const KEY_STEP = 0.02, FINE_KEY_STEP = 0.004;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function pathOf(outline, svg) {
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("d", outline.map(ring => `M${ring.join(" ")}Z`).join(""));
  return path;
}

function complain(message) {
  Object.assign($("problem"), { textContent: message, hidden: false });
}

/** An English voice, on the device if there is one: others need a network, and lag. */
function voice() {
  const english = (window.speechSynthesis?.getVoices() ?? []).filter(v => /^en/i.test(v.lang));
  const rank = v => 2 * v.localService + v.default;
  return english.sort((a, b) => rank(b) - rank(a))[0] ?? null;
}

/** Say `text` in place of whatever was being said; `onstart` runs only if it is heard. */
function speak(text, onstart = null) {
  if (!window.speechSynthesis || !$("speech").checked) return;
  speechSynthesis.cancel();
  const utterance = new SpeechSynthesisUtterance(text);
  speechSynthesis.speak(Object.assign(utterance, { lang: "en", voice: voice(), onstart }));
}

function blank() {
  $("trial").classList.remove("showing");
  $("feedback").textContent = "";
  window.speechSynthesis?.cancel();
}

/** Lay the trial out, unseen, and wait until its pictures are ready to paint. */
async function prepare(trial, roomForStandard) {
  const [width, height] = trial.size;
  $("instruction").textContent = trial.instruction;
  $("scene").style.setProperty("--aspect", width / height);
  $("scene").style.setProperty("--room", roomForStandard ? STANDARD_ROOM : 0);
  $("picture").src = trial.picture;
  $("standard").replaceChildren(...(trial.standard ?? []).map(example => {
    const image = element("img", { src: example.picture, alt: "", draggable: false });
    image.style.setProperty("--share", example.width / width);
    return element("figure", {}, image, element("figcaption", {}, example.label));
  }));
  $("objects").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("objects").replaceChildren(...trial.objects.map(outline => pathOf(outline, $("objects"))));
  placePointer(trial, [width / 2, height / 2]);
  $("pointer").hidden = true;
  try {
    await Promise.all([...$("scene").querySelectorAll("img")].map(image => image.decode()));
  } catch {
    throw new Error(`Cannot show ${trial.picture}. Keep the study's folder whole, then reload.`);
  }
}

/** Show the prepared trial. Returns the time of the frame that put it on the screen. */
async function reveal() {
  await nextFrame();
  $("trial").classList.add("showing");
  $("display").focus({ preventScroll: true });
  return nextFrame();
}

/** Put the keyboard's pointer at a point of the picture. */
function placePointer({ size }, point) {
  const [x, y] = point.map((value, axis) => Math.min(Math.max(value, 0), size[axis]));
  Object.assign($("pointer"), { point: [x, y], hidden: false });
  Object.assign($("pointer").style, { left: `${100 * x / size[0]}%`, top: `${100 * y / size[1]}%` });
}

/** The next touch on the display, by finger, mouse or keys; or null once `signal` aborts. */
function nextTouch(trial, signal) {
  return new Promise(resolve => {
    const touch = (event, [x, y]) => resolve({
      chosen: objectAt(trial, x, y),
      at: event.timeStamp,
      x: Math.round(x),
      y: Math.round(y),
      display_px: Math.round($("display").getBoundingClientRect().width),
      by_keyboard: event.type === "keydown",
    });
    if (signal.aborted) resolve(null);
    signal.onabort = () => resolve(null);
    $("display").onpointerdown = event => {
      if (event.button !== 0) return;
      const box = $("display").getBoundingClientRect();
      const scale = trial.size[0] / box.width;
      touch(event, [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale]);
    };
    $("display").onkeydown = event => {
      const { point, hidden } = $("pointer");
      if (event.key in ARROWS) {
        const step = Math.max(...trial.size) * (event.shiftKey ? FINE_KEY_STEP : KEY_STEP);
        placePointer(trial, point.map((value, axis) => value + step * ARROWS[event.key][axis]));
      } else if (["Enter", " "].includes(event.key) && !hidden && !event.repeat) {
        touch(event, point);
      }
    };
  });
}

function mark(index, verdict) {
  $("objects").children[index].classList.add(verdict);
}
