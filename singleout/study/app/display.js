"use strict";
// One trial on the screen: its picture, its spoken instruction, and the touches that it gets.

const $ = id => document.getElementById(id);
const wait = ms => new Promise(resolve => setTimeout(resolve, ms));
const nextFrame = () => new Promise(requestAnimationFrame);
// The standard's tallest and widest shape, with its label, as a share of the display's side.
const STANDARD_ROOM = 0.36;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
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
  $("objects").replaceChildren();
  const area = path => path.getBBox().width * path.getBBox().height;
  // Each object's margin lies under every object, and small objects lie over large ones.
  for (const reach of [trial.reach, 0]) {
    const paths = trial.objects.map((outline, index) => {
      const path = document.createElementNS($("objects").namespaceURI, "path");
      path.setAttribute("d", outline.map(ring => `M${ring.join(" ")}Z`).join(""));
      path.setAttribute("stroke-width", 2 * reach);
      path.dataset.index = index;
      return $("objects").appendChild(path);
    });
    $("objects").append(...paths.sort((a, b) => area(b) - area(a)));
  }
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
  return nextFrame();
}

/** The next touch on the display, or null once `signal` aborts. */
function nextTouch(trial, signal) {
  return new Promise(resolve => {
    if (signal.aborted) resolve(null);
    signal.onabort = () => resolve(null);
    $("display").onpointerdown = event => {
      if (event.button !== 0) return;
      const box = $("display").getBoundingClientRect();
      const index = event.target.dataset.index;
      resolve({
        chosen: index === undefined ? null : Number(index),
        at: event.timeStamp,
        x: Math.round((event.clientX - box.left) / box.width * trial.size[0]),
        y: Math.round((event.clientY - box.top) / box.height * trial.size[1]),
        display_px: Math.round(box.width),
      });
    };
  });
}

function mark(index, verdict) {
  $("objects").querySelectorAll(`[data-index="${index}"]`)[1].classList.add(verdict);
}
