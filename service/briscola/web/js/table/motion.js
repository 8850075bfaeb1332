// Cards in flight. Nothing waits on an animation, so without them the game is the same.

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const FLIGHT_MS = 320;

export function isStill() {
  return stillness.matches || document.hidden;
}

/** The keyframe that puts `card` over `place`. @param {Element} card @param {DOMRect} place */
function over(card, place) {
  const own = card.getBoundingClientRect();
  const x = place.x + place.width / 2 - (own.x + own.width / 2);
  const y = place.y + place.height / 2 - (own.y + own.height / 2);
  return { translate: `${x}px ${y}px`, scale: String(Math.min(place.height / (own.height || 1), 1.6)) };
}

/** @param {Element} card @param {DOMRect} place @param {number} delay */
export function flyFrom(card, place, delay = 0) {
  if (isStill()) return;
  const start = { ...over(card, place), opacity: delay ? 0 : 1, offset: 0 };
  card.animate([start], { duration: FLIGHT_MS, delay, fill: "backwards", easing: "cubic-bezier(.2, .7, .3, 1)" });
}

/** @param {Element} card @param {DOMRect} place */
export function flyTo(card, place) {
  if (isStill()) return;
  card.animate([{ ...over(card, place), opacity: 0.2 }], { duration: FLIGHT_MS, fill: "forwards", easing: "ease-in" });
}
