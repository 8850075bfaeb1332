// What this device saw before a game ended. A commitment proves something only to someone who saw it early.

import { Stored } from "../lib/stored.js";

const GAMES_KEPT = 200;
const OFFERS_KEPT = 10;

/** @typedef {{id: string, commitment: string, offered: string[]}} Sighting */

const sightings = new Stored("sightings", /** @type {Sighting[]} */ ([]));

/** @param {string} id */
export function sightingOf(id) {
  return sightings.get().find((sighting) => sighting.id === id);
}

/** @param {Game} game @param {string[]} entropy What this device has just offered for the shuffle. */
export function witness({ id, shuffle }, ...entropy) {
  if (shuffle.secret) return;
  const { commitment, offered } = sightingOf(id) ?? { commitment: shuffle.commitment, offered: [] };
  const others = sightings.get().filter((sighting) => sighting.id !== id);
  const sighting = { id, commitment, offered: [...offered, ...entropy].slice(0, OFFERS_KEPT) };
  sightings.set([sighting, ...others].slice(0, GAMES_KEPT));
}
