// Counts from the seconds that the server sent, so a wrong clock on this device does not matter.
const loaded = Date.now();

for (const timer of document.querySelectorAll("[data-seconds-left]")) {
  const tick = () => {
    const left = timer.dataset.secondsLeft - Math.ceil((Date.now() - loaded) / 1000);
    const days = Math.floor(left / 86400);
    const clock = new Date(Math.max(left, 0) * 1000).toISOString().slice(11, 19);
    timer.textContent = left > 0 ? `${days ? `${days} d ` : ""}${clock} ${timer.dataset.left}` : timer.dataset.over;
    timer.classList.toggle("warn", left < timer.dataset.warnBelow);
    timer.hidden = false;
  };
  tick();
  setInterval(tick, 1000);
}
