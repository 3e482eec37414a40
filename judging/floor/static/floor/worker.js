// Keeps the page's files, so that it reloads with no network. The server puts FILES above this.
const CACHE = `floor ${FILES[FILES.length - 1]}`;

addEventListener("install", (event) => {
  const fresh = FILES.map((url) => new Request(url, { cache: "reload" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(fresh)).then(skipWaiting));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith("floor ") && name !== CACHE;
  const dropOld = (names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOld).then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (!FILES.includes(path)) return;
  event.respondWith(caches.match(path).then((kept) => kept ?? fetch(event.request)));
});
