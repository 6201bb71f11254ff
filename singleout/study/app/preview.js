"use strict";
// Every trial with the places that count as right, for the researcher to check.

function shaded(trial) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `0 0 ${trial.size.join(" ")}`);
  const outlines = [trial.target, ...(trial.box ? [] : trial.parts ?? [])].map(index => trial.objects[index]);
  if (trial.box) outlines.push(outlineOf(trial.box));
  svg.append(...outlines.map(outline => pathOf(outline, svg)));
  return svg;
}

function previewed(trial) {
  const [width, height] = trial.size;
  const picture = element("img", { loading: "lazy", src: trial.picture, alt: trial.image ?? "", width, height });
  const outcome = element("p", { className: "outcome", role: "status" });
  const onclick = event => {
    const box = picture.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top].map(at => at * width / box.width);
    const isRight = objectAt(trial, x, y) === trial.target;
    outcome.textContent = `A touch at ${Math.round(x)}, ${Math.round(y)} is ${isRight ? "right" : "wrong"}.`;
  };
  return element("li", {},
    element("h2", {}, trial.instruction),
    element("p", { className: "quiet" }, trial.item),
    element("div", { className: "shaded", onclick }, picture, shaded(trial)),
    outcome);
}

$("trials").replaceChildren(...STUDY.trials.map(previewed));
