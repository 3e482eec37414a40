// Runs on somebody else's site: puts a frame where this script stands, and keeps it as tall as
// its content. It reads nothing of the page, and leaves nothing global.
(() => {
  const script = document.currentScript;
  const frame = document.createElement("iframe");
  frame.src = script.dataset.widget;
  frame.title = script.dataset.title ?? "Evenhand";
  Object.assign(frame.style, { display: "block", width: "100%", height: "24rem", border: "0", borderRadius: "10px" });
  addEventListener("message", ({ source, data }) => {
    if (source === frame.contentWindow && Number.isFinite(data?.evenhandHeight)) {
      frame.style.height = `${data.evenhandHeight}px`;
    }
  });
  // Next is at the foot of the frame, and the new page begins at its head.
  let pages = 0;
  frame.addEventListener("load", () => {
    if (pages++ && frame.getBoundingClientRect().top < 0) frame.scrollIntoView();
  });
  script.after(frame);
})();
