import { h } from "../lib/dom.js";
import { icon } from "./controls.js";

/** @param {string} name */
function initial(name) {
  const [first] = Intl.Segmenter ? Array.from(new Intl.Segmenter().segment(name), (part) => part.segment) : name;
  return first?.toUpperCase();
}

/** A person's initial on a colour of their own, a bot's face, or an empty chair.
 * @param {Pick<Schemas["Seat"], "player" | "bot">} sitter */
export function avatar({ player, bot }) {
  const kind = player ? "person" : bot ? "bot" : "free";
  const mark = player ? initial(player.name) : icon(bot ? "bot" : "person");
  const element = h("span", { class: `avatar ${kind}`, "aria-hidden": true }, mark);
  const hue = [...(player?.id ?? bot ?? "")].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  element.style.setProperty("--hue", String(hue));
  return element;
}
