// The win chance through a game, with a sign at each marked move.
import { make, percent, shape } from "./dom.js";
import { say } from "./words.js";

export const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Each player judges by what they know, so the line mixes the two views. */
export const chanceOf = (player, move) =>
  move.player === player ? move.win_chance : 1 - move.win_chance;

export const markText = (move) =>
  `${SIGNS[move.mark]} ${say(`review.${move.mark}`)} −${percent(move.loss)}`;

/** The frames after `judgedTo` are greyed out. */
export function winGraph(moves, replay, near, goTo, judgedTo) {
  const last = Math.max(replay.frames.length - 1, 1);
  const place = (move) => [(100 * move.frame) / last, 100 * (1 - chanceOf(near, move))];
  const points = moves.map(place);
  const end = (100 * judgedTo) / last;
  const filled = [
    [0, 100],
    [0, points[0]?.[1] ?? 100],
    ...points,
    [end, points.at(-1)?.[1] ?? 100],
    [end, 100],
  ];
  const signs = moves
    .filter((move) => move.mark)
    .map((move) => {
      const [left, top] = place(move);
      const title = `${replay.names[move.player]}: ${markText(move)}`;
      const style = {
        left: `clamp(11px, ${left}%, 100% - 11px)`,
        top: `clamp(9px, ${top}%, 100% - 9px)`,
      };
      const attributes = { title, "aria-label": title, style, onclick: () => goTo(move.frame) };
      return make(
        `button.sign.${move.player === near ? "near" : "far"}`,
        attributes,
        SIGNS[move.mark],
      );
    });
  const label = say("review.graph", { name: replay.names[near] });
  const picture = shape(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
    shape("polygon", { points: filled.join(" ") }),
    shape("rect", { x: end, width: 100 - end, height: 100 }),
    shape("line", { x1: 0, x2: 100, y1: 50, y2: 50 }),
    shape("polyline", { points: points.join(" ") }),
  );
  return make("div.graph", picture, signs);
}
