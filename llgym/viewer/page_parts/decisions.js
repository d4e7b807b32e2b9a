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

/** Gives a function that marks a tile, and says so, if it is one of the cards picked so far. */
export function pickedMarker(decision) {
  const unmarked = [...(decision?.question?.picked ?? [])];
  const source = decision?.options.find((option) => option.kind === "pick");
  const from = source
    ? spotOf(source, decision.player)
    : { player: decision?.player, zone: "hand" };
  return (node, spot) => {
    const place =
      spot.player === from.player && spot.zone === from.zone ? unmarked.indexOf(spot.card) : -1;
    if (place < 0) return false;
    unmarked.splice(place, 1);
    mark(node, "picked", `✓ ${say("decision.picked")}`);
    return true;
  };
}
