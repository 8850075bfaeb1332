// Screens are named by the fragment, which a browser never sends to a server.

/** Open a screen, afresh if it is the one that is open. @param {string} hash @param {boolean} replace */
export function go(hash, replace = false) {
  if (replace || hash === location.hash) history.replaceState(null, "", hash);
  else history.pushState(null, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function reopen() {
  go(location.hash || "#/");
}

/** Go to a game's table. Back then leads home, and not to the form or the invite that led here. @param {Game} game */
export function sitDown(game) {
  go(`#/game/${game.id}`, !["", "#/"].includes(location.hash));
}
