// Steps through the slides. They are all in the page, so no step needs the network.
const slides = [...document.querySelectorAll(".slide")];
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
// A bouncing clicker or a double tap must not skip the pause before a winner.
const SETTLE_MS = 250;
let current = 0;
let movedAt = -SETTLE_MS;

function show(number) {
  current = Math.min(Math.max(number, 0), slides.length - 1);
  slides.forEach((slide, index) => (slide.hidden = index !== current));
  history.replaceState(null, "", `#${current}`);
}

function step(by, event) {
  if (by > 0 && event.timeStamp - movedAt < SETTLE_MS) return;
  movedAt = event.timeStamp;
  show(current + by);
}

const isControl = (event) => event.target.closest("a, button");

document.addEventListener("keydown", (event) => {
  if (!STEPS[event.key] || (event.key === " " && isControl(event))) return;
  event.preventDefault();
  if (!event.repeat) step(STEPS[event.key], event);
});
document.addEventListener("click", (event) => isControl(event) || step(1, event));

const fullScreen = document.getElementById("full-screen");
if (fullScreen && document.fullscreenEnabled) {
  fullScreen.hidden = false;
  fullScreen.addEventListener("click", () => {
    document.documentElement.requestFullscreen();
    fullScreen.blur();
  });
}
show(Number(location.hash.slice(1)) || 0);
