"use strict";
// The start page, the study and the practice.

// Long enough for a child to hear the praise out.
const PRAISE_MS = 3 * STUDY.pause_ms;
// Long enough for the last touch, and any double tap, to be over before there are buttons under it.
const CLOSING_MS = 1000;
let running = new AbortController();

function show(screen) {
  for (const id of ["home", "trial", "done"]) $(id).hidden = id !== screen;
  $(screen).querySelector("h1")?.focus();
}

/** Run `activity` on the trial screen, until it ends or the Stop button aborts it. */
async function run(activity) {
  running = new AbortController();
  if (!unstored.size) $("problem").hidden = true;
  show("trial");
  // Safari speaks later only if it has first spoken in answer to a touch.
  speak("");
  try {
    await activity(running.signal);
  } catch (error) {
    if (!running.signal.aborted) complain(error.message);
  }
}

/** Show the cross, then the trial. Returns the onset, or null if stopped meanwhile. */
async function present(trial, progress, roomForStandard, signal) {
  blank();
  $("progress").textContent = progress;
  await Promise.all([prepare(trial, roomForStandard), wait(STUDY.pause_ms)]);
  return signal.aborted ? null : reveal();
}

function isStray(touch, onset) {
  return touch.at <= onset || (touch.chosen === null && !STUDY.background_is_error);
}

const isFinished = session => Boolean(session) && session.answers.length >= session.order.length;

function deleted(participant) {
  home();
  complain(`The results of ${participant} were deleted in another tab, so that run has ended.`);
}

async function study(participant, signal) {
  const room = STUDY.trials.some(trial => trial.standard);
  for (let session; !isFinished(session = loadSession(participant));) {
    if (!session) return deleted(participant);
    const at = session.answers.length;
    const trial = STUDY.trials[session.order[at]];
    const onset = await present(trial, `${at + 1} / ${session.order.length}`, room, signal);
    if (onset === null) return;
    // A display that was seen before, or looked away from, gives an answer but no fair time.
    const notes = { interrupted: session.shown > at, spoken: false, stray_touches: 0 };
    document.onvisibilitychange = () => { notes.interrupted = true; };
    // Another tab may have taken this participant further, so only add to what is stored.
    const amend = change => {
      const latest = loadSession(participant);
      if (latest?.answers.length === at) keepSession({ ...latest, ...change(latest) });
    };
    amend(() => ({ shown: at + 1 }));
    speak(trial.instruction, () => { notes.spoken = true; });
    let touch;
    while ((touch = await nextTouch(trial, signal)) && isStray(touch, onset)) notes.stray_touches += 1;
    if (touch === null) return;
    const { at: touched, ...where } = touch;
    const time_ms = Math.ceil(touched - onset);
    amend(latest => ({ answers: [...latest.answers, { ...where, ...notes, time_ms }] }));
  }
  await finish("Thank you. That was the last picture.", participant, signal);
}

async function practise(properties, signal) {
  const trials = shuffled(STUDY.practice.filter(t => properties.includes(t.property)), Math.random);
  let firstTime = 0;
  for (const [at, trial] of trials.entries()) {
    if (await present(trial, `${at + 1} / ${trials.length}`, true, signal) === null) return;
    speak(trial.instruction);
    let slips = 0;
    for (let touch; (touch = await nextTouch(trial, signal))?.chosen !== trial.target;) {
      if (touch === null) return;
      if (touch.chosen === null) continue;
      slips += 1;
      mark(touch.chosen, "wrong");
      const name = trial.names[touch.chosen].replace(/^the/, "a");
      $("feedback").textContent = `That is ${name}. Try again.`;
      speak(`That is ${name}. ${trial.instruction}`);
    }
    firstTime += slips === 0;
    mark(trial.target, "right");
    speak($("feedback").textContent = `Yes! That is ${trial.phrase}.`);
    await wait(PRAISE_MS);
    if (signal.aborted) return;
  }
  await finish(`Well done! ${firstTime} of ${trials.length} right first time.`, null, signal);
}

async function finish(message, participant, signal) {
  blank();
  await wait(CLOSING_MS);
  if (signal.aborted) return;
  $("farewell").textContent = message;
  $("save").hidden = participant === null;
  $("save").onclick = () => {
    const session = loadSession(participant);
    if (session) saveCsv([session], participant);
    else deleted(participant);
  };
  show("done");
}

function sessionRow({ participant, order, answers }) {
  const button = (label, onclick) => element("button", { onclick }, label);
  const resume = button("Continue", () => run(signal => study(participant, signal)));
  Object.assign(resume, { className: "main", hidden: answers.length === order.length });
  const remove = button("Delete", () => {
    if (confirm(`Delete the results of ${participant} from this browser?`)) forgetSession(participant);
    home();
  });
  const label = element("span", {}, `${participant}: ${answers.length} of ${order.length}`);
  return element("li", { className: "row" }, label, resume, remove);
}

function home() {
  running.abort();
  blank();
  const sessions = allSessions();
  $("list").replaceChildren(...STUDY.lists.map((_, list) => new Option(list)));
  $("list").value = leastUsedList();
  $("length").textContent = STUDY.lists[0].length;
  $("participant").setCustomValidity("");
  // A random code, so that two devices do not hand out the same one.
  $("participant").value = `p-${Math.random().toString(36).slice(2, 8)}`;
  $("sessions").replaceChildren(...sessions.map(sessionRow));
  $("results").hidden = sessions.length === 0;
  // After a reload, the way back into the study should be the first thing seen.
  const unfinished = sessions.some(session => session.answers.length < session.order.length);
  if (unfinished) $("enrol").before($("results"));
  else $("home").append($("results"));
  show("home");
}

function checkVoice() {
  $("voiceless").hidden = voice() !== null;
}

$("enrol").onsubmit = event => {
  event.preventDefault();
  const participant = $("participant").value.trim();
  const twin = sessionLike(participant);
  if (twin) {
    $("participant").setCustomValidity(`${twin.participant} has results already. Continue, or use another code.`);
    $("participant").reportValidity();
    return;
  }
  keepSession(newSession(participant, Number($("list").value)));
  run(signal => study(participant, signal));
};
$("participant").oninput = () => $("participant").setCustomValidity("");
for (const topic of $("topics").children) {
  topic.onclick = () => run(signal => practise(topic.value.split(" "), signal));
}
$("save-all").onclick = () => saveCsv(allSessions(), "all");
$("leave").onclick = $("back").onclick = home;
$("trial").oncontextmenu = event => event.preventDefault();
window.speechSynthesis?.addEventListener("voiceschanged", checkVoice);
$("speech").checked = stored(storage => storage.getItem(SPEECH)) !== "off";
$("speech").onchange = () => stored(storage => storage.setItem(SPEECH, $("speech").checked ? "on" : "off"));
checkVoice();
home();
