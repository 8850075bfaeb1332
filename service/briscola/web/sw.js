// Keeps the page's own files, so that it opens with no connection. It never touches a call to the API.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// The server fills these in, so a new release is a new worker.
const CACHE = "briscola {{ root }}";
const ASSETS = "{{ assets | join(' ') }}".split(" ");

const HOME = worker.registration.scope;
const PATIENCE_MS = 4000;

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && request.url.split(/[?#]/)[0] === HOME) event.respondWith(freshPage(request));
  else if (request.url.startsWith(`${HOME}assets/`)) event.respondWith(keptAsset(request));
});

async function keepFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll([HOME, ...ASSETS]);
  // During an upgrade, another replica may have answered with its own release of the page.
  const page = await (await cache.match(HOME, { ignoreVary: true }))?.text();
  if (!page?.includes("{{ root }}")) throw new Error("The page and its files are of different releases.");
  await worker.skipWaiting();
}

async function dropOlderFiles() {
  const older = (await caches.keys()).filter((name) => name.startsWith("briscola ") && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function freshPage(request) {
  const fresh = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const reply = await Promise.race([fresh.catch(() => null), late]);
  if (reply instanceof Response && reply.status < 500) return reply;
  return (await caches.match(HOME, { cacheName: CACHE, ignoreVary: true })) ?? fresh;
}

/** @param {Request} request */
async function keptAsset(request) {
  return (await caches.match(request, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}
