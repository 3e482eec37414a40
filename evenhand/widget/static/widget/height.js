// Tells embed.js, on the page around this frame, how tall the frame should be.
new ResizeObserver(() => {
  parent.postMessage({ evenhandHeight: Math.ceil(document.body.getBoundingClientRect().height) }, "*");
}).observe(document.body);
