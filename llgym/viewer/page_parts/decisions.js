// Where on the board a decision's options lie.
import { mark } from "./cards.js";
import { say } from "./words.js";

export const spotOf = (option, player) => ({
  player: option.opponents ? 1 - player : player,
  zone: { play: "hand", area: "stage" }[option.kind] ?? option.zone,
  card: option.card,
  area: option.kind === "play" ? undefined : option.area,
});

export function optionsAt(decision, spot) {
  return (decision?.options ?? []).filter((option) => {
    const { player, zone, card, area } = spotOf(option, decision.player);
    return (
      player === spot.player &&
      zone === spot.zone &&
      area === spot.area &&
      (!card || card === spot.card)
    );
  });
}

/** Whether a spot is the area that this option plays a member to. */
export function isTarget(option, player, spot) {
  return option?.kind === "play" && spot.player === player && spot.area === option.area;
}

/** The pile that the cards picked so far are from. */
export function pickedFrom({ question, options, player }) {
  const source = options.find((option) => option.kind === "pick");
  return source ? spotOf(source, player) : { player, zone: question?.zone ?? "hand" };
}

/**
 * Gives a function that marks a tile, and says so, if it is one of the cards picked so far.
 * Copies are alike, so `clicked` has the {key, card} of the tiles that the player took for them.
 */
export function pickedMarker(decision, clicked = []) {
  const picked = decision?.question?.picked ?? [];
  const from = picked.length > 0 && pickedFrom(decision);
  const unmarked = picked.map((card, place) => ({ card, place }));
  for (const { key, card } of clicked) {
    const pick = unmarked.find((each) => each.card === card && !each.key);
    if (pick) pick.key = key;
  }
  const marker = (node, { player, zone, card }) => {
    if (player !== from.player || zone !== from.zone) return false;
    const own = unmarked.findIndex(({ key }) => key === node.dataset.key);
    const at = own < 0 ? unmarked.findIndex((pick) => pick.card === card && !pick.key) : own;
    if (at < 0) return false;
    const [{ place }] = unmarked.splice(at, 1);
    mark(node, "picked", `✓ ${decision.question.ordered ? place + 1 : say("decision.picked")}`);
    return true;
  };
  return Object.assign(marker, { unmarked });
}

/** Marks a member if she is the one that the question is about. */
export function markAbout(decision, node, { player, zone, area }) {
  const { about_area, whose } = decision.question ?? {};
  const owner = whose === "theirs" ? 1 - decision.player : decision.player;
  if (about_area && zone === "stage" && area === about_area && player === owner)
    mark(node, "about", say("decision.about"));
}
