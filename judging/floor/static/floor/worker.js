// Keeps the page's files, so that it reloads with no network. The server puts FILES and the
// browser's LANGUAGE above this.
const CACHE = `floor ${LANGUAGE} ${FILES[FILES.length - 1]}`;

// A language that was chosen with the switch is part of the page's address.
function keyOf(address) {
  const { pathname, searchParams } = new URL(address), chosen = searchParams.get("lang");
  return chosen ? `${pathname}?lang=${encodeURIComponent(chosen)}` : pathname;
}

addEventListener("install", (event) => {
  const keep = async () => {
    const open = await clients.matchAll({ includeUncontrolled: true });
    const pages = open.filter(({ url }) => new URL(url).pathname === FILES[0]).map(({ url }) => keyOf(url));
    const fresh = [...new Set([...FILES, ...pages])].map((url) => new Request(url, { cache: "reload" }));
    await (await caches.open(CACHE)).addAll(fresh);
  };
  event.waitUntil(keep().then(skipWaiting));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith("floor ") && name !== CACHE;
  const dropOld = (names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(dropOld).then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  if (!FILES.includes(new URL(event.request.url).pathname)) return;
  const key = keyOf(event.request.url);
  const fetchAndKeep = async () => {
    const response = await fetch(key, { cache: "reload" });
    if (response.ok) await (await caches.open(CACHE)).put(key, response.clone());
    return response;
  };
  event.respondWith(caches.match(key, { ignoreVary: true }).then((kept) => kept ?? fetchAndKeep()));
});
