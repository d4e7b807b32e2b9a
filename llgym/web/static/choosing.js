// One decision of the player's: marks its options on the board, and takes clicks on them.
import { cardTile, mark } from "./parts/cards.js";
import { isTarget, optionsAt, pickedMarker, spotOf } from "./parts/decisions.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { counted, icon } from "./parts/icons.js";
import { say } from "./parts/words.js";

const PASSES = ["end_main", "stop_picking", "pick_nothing"];
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const chanceText = ({ chance }) =>
  chance != null && say("play.clears", { chance: percent(chance) });
const playTerms = (option) => [
  say(option.baton_touch ? "play.baton_touch" : "play.play"),
  counted("energy", option.energy),
];

/** What the mark on a card says: the least that it costs to play, or what choosing it does. */
function offerLabel(options) {
  const plays = options.filter(({ kind }) => kind === "play");
  if (plays.length > 0)
    return [say("play.play"), counted("energy", Math.min(...plays.map(({ energy }) => energy)))];
  return chanceText(options[0]) || say(`play.${options[0].kind}`);
}

export class Choosing {
  constructor(table, state, answer) {
    Object.assign(this, { table, state, decision: state.decision, selected: null, hints: [] });
    // The second click of a double click would land on the next decision.
    this.take = (option, event) => event.detail > 1 || answer(option.id);
  }

  show() {
    const markPicked = pickedMarker(this.decision);
    this.placed = new Set();
    this.table.showBoard(
      this.state,
      (node, spot, face) => markPicked(node, spot) || this.wire(node, spot, face),
    );
    const elsewhere = this.decision.options.filter((option) => !this.placed.has(option));
    const onBoard =
      this.placed.size > 0 &&
      say(this.decision.question.kind === "main" ? "play.guide_main" : "play.guide_pick");
    redraw(
      this.table.parts.decision,
      this.hints.length > 0 && this.hintList(),
      this.table.question(this.decision),
      make(
        "div.actions",
        elsewhere.filter(({ card }) => !card).map((option) => this.answerButton(option)),
      ),
      make(
        "div.tiles",
        { "data-key": "tray" },
        elsewhere.filter(({ card }) => card).map((option) => this.trayTile(option)),
      ),
      onBoard && make("p.faint", onBoard),
    );
  }

  wire(node, spot, face, options = optionsAt(this.decision, spot)) {
    const hinted = this.decision.options.find(({ id }) => id === this.hints[0]?.id);
    const target = this.selected?.options.find((option) =>
      isTarget(option, this.decision.player, spot),
    );
    for (const option of options) this.placed.add(option);
    if (options.includes(hinted) || isTarget(hinted, this.decision.player, spot))
      mark(node, "better", `★ ${say("play.hint")}`);
    if (target || options.length > 0) node.tabIndex = 0;
    if (target) {
      mark(node, "target", playTerms(target));
      node.onclick = (event) => this.take(target, event);
    } else if (options.length > 0) {
      mark(node, "legal", offerLabel(options));
      node.classList.toggle("selected", this.selected?.key === node.dataset.key);
      node.onclick = (event) => this.click(node.dataset.key, options, face, event);
    }
  }

  /** A mouse has shown the card by hovering. A finger or a key opens it first, and then takes it. */
  click(key, options, face, event) {
    const [option] = options;
    const again = this.selected?.key === key;
    const direct =
      option.kind === "area" || (option.kind !== "activate" && event.pointerType === "mouse");
    if (options.length === 1 && option.kind !== "play" && (again || direct))
      return this.take(option, event);
    this.selected = { key, options };
    this.show();
    this.table.read(
      option.card,
      face,
      options.map((offered) => this.answerButton(offered, true)),
    );
    if (!event.pointerType) this.table.board.querySelector(".target")?.focus();
  }

  deselect() {
    this.selected = null;
    this.show();
  }

  answerButton(option, brief = false) {
    let label = [option.kind === "colour" && icon(option.value), capitalised(option.text)];
    if (brief)
      label =
        option.kind === "play"
          ? [capitalised(say(`area.${option.area}`)), counted("energy", option.energy)]
          : say(`play.${option.kind}`);
    const chance = chanceText(option);
    const attributes = {
      "data-main": brief || PASSES.includes(option.kind),
      "data-action": option.id,
    };
    return button(
      `answer ${option.id}`,
      [label, chance && ` (${chance})`],
      (event) => this.take(option, event),
      attributes,
    );
  }

  trayTile(option) {
    const tile = this.table.makeReadable(
      cardTile(this.table.game.cards.get(option.card)),
      option.card,
    );
    tile.dataset.key = `tray ${option.id}`;
    tile.querySelector(".states").append(make("span", say(`zone.${option.zone}`)));
    this.wire(tile, spotOf(option, this.decision.player), undefined, [option]);
    return tile;
  }

  hintList() {
    const items = this.hints.map(({ id, share }) => {
      const option = this.decision.options.find((offered) => offered.id === id);
      const attributes = {
        style: { "--share": percent(share ?? 0) },
        onclick: (event) => this.take(option, event),
      };
      return make(
        "li",
        make(
          "button.option",
          attributes,
          make("span", capitalised(option.text)),
          share != null && make("span.share", percent(share)),
        ),
      );
    });
    return make(
      "div.hints",
      make("h3", `★ ${say("play.hint_from", { name: this.state.adviser })}`),
      make("ol", items),
    );
  }
}
