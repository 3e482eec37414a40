// Loads the page again after some seconds, or goes to the one that its tag names.
const { after = 2, to } = document.querySelector("script[src*='refresh.js']").dataset;
setTimeout(() => (to ? location.replace(to) : location.reload()), 1000 * after);
