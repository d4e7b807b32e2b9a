// Both sides of the table. `wire(node, spot, face)` hears of each card and each empty area,
// where a spot is its {player, zone, card, area}.
import { cardTile } from "./cards.js";
import { openPile } from "./dialogs.js";
import { button, make } from "./dom.js";
import { counted, icons, summed } from "./icons.js";
import { spotlightPanel, verdictText } from "./spotlight.js";
import { deckText, say } from "./words.js";

export const AREAS = ["left", "center", "right"];
const LIVES_TO_WIN = 3;

class SideDrawing {
  constructor({ board, spotlight }, game, player, wire) {
    Object.assign(this, { board, spotlight, game, player, wire, side: board.sides[player] });
  }

  tile(face, zone, place) {
    const node = face
      ? cardTile(this.game.cards.get(face.card), face)
      : make("button.area", { tabindex: -1 }, say(`area.${place}`));
    node.dataset.key = `${this.player} ${zone} ${place}`;
    this.wire(
      node,
      { player: this.player, zone, card: face?.card, area: zone === "stage" ? place : undefined },
      face,
    );
    return node;
  }

  tiles(zone) {
    return (this.side[zone] ?? []).map((face, place) => this.tile(face, zone, place));
  }

  pile(zone, numbers = [], { label, notes, always } = {}) {
    const title = say(`zone.${zone}`);
    const open = () =>
      openPile(`${this.game.names[this.player]}: ${title}`, numbers, this.game.cards, notes);
    const attributes = {
      disabled: numbers.length === 0,
      "aria-label": `${title} ${numbers.length}`,
    };
    return (
      (always || numbers.length > 0) &&
      button(`${this.player} ${zone}`, label ?? `${title} ${numbers.length}`, open, attributes)
    );
  }

  standing() {
    const { side, player, game } = this;
    const won = Math.min(side.success?.length ?? 0, LIVES_TO_WIN);
    const stars = make("span.stars", "★".repeat(won) + "☆".repeat(LIVES_TO_WIN - won));
    const known = Object.entries(side.known_deck ?? {});
    return make(
      "div.standing",
      make("h2", game.names[player], make("span.deck-name", deckText(game.decks[player]))),
      this.board.first_player === player && make("span.first", say("board.first")),
      this.pile("success", side.success, { label: stars, always: true }),
      counted("energy", `${side.active_energy}/${side.energy}`),
      side.frozen_energy && make("span", say("board.frozen", { count: side.frozen_energy })),
      make(
        "span.icons.totals",
        { title: say("board.totals") },
        icons(summed(side.stage.map((face) => face?.hearts))),
        counted("blade", side.blades),
      ),
      make(
        "span.piles",
        make("span", `${say("zone.hand")} ${side.hand_size}`),
        make("span", `${say("zone.deck")} ${side.deck_size}`),
        this.pile("waiting_room", side.waiting_room, { always: true }),
        ["yell", "held", "known_to_hold"].map((zone) => this.pile(zone, side[zone])),
        this.pile(
          "known_deck",
          known.map(([, number]) => number),
          { notes: known.map(([place]) => say("board.place", { place })) },
        ),
      ),
    );
  }

  liveZone() {
    const { side } = this;
    const check =
      this.spotlight?.kind === "check" && this.spotlight.player === this.player && this.spotlight;
    const failed = check && !check.succeeded;
    const hidden = side.face_down ? 0 : (side.face_down_size ?? 0);
    const scored = !failed && side.score != null && say("board.score", { score: side.score });
    const heading = [
      check && verdictText(check),
      scored,
      side.face_down_size && say("zone.face_down"),
    ];
    return make(
      `div.lives.${failed ? "failed" : ""}`,
      make("h3", heading.filter(Boolean).join(" · ") || say("zone.live_zone")),
      this.tiles("live_zone"),
      this.tiles("face_down"),
      Array.from({ length: hidden }, () =>
        make("span.back", { role: "img", "aria-label": say("zone.face_down") }),
      ),
    );
  }

  section(near) {
    const { side, spotlight, game } = this;
    const stage = side.stage.map((face, area) => this.tile(face, "stage", AREAS[area]));
    const lit = spotlight && spotlight.player !== this.player;
    return make(
      `section.side.${near ? "near" : "far"}`,
      // One player's left faces the other's right (4.5.7.1).
      make("div.field", near ? stage : stage.reverse(), this.liveZone()),
      this.standing(),
      (near || game.bothHands) &&
        make("div.hand", { "data-key": `${this.player} hand` }, this.tiles("hand")),
      lit && spotlightPanel(spotlight, game.names[spotlight.player], game.cards),
    );
  }
}

/** `game` has the `names`, `decks` and `cards`, the `near` player, and whether `bothHands` show. */
export function drawBoard(frame, game, wire, banner) {
  const side = (player) => new SideDrawing(frame, game, player, wire).section(player === game.near);
  const { turn, phase } = frame.board;
  const moment = make("span.moment", say("board.moment", { turn, phase: say(`phase.${phase}`) }));
  return [side(1 - game.near), make("div.midline", moment, banner), side(game.near)];
}
