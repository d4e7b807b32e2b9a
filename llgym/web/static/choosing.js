// One decision of the player's: marks its options on the board, and takes clicks and keys on them.
import { cardTile, mark } from "./parts/cards.js";
import { isTarget, optionsAt, pickedMarker, spotOf } from "./parts/decisions.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { counted, icon } from "./parts/icons.js";
import { agentText, say } from "./parts/words.js";

const PASSES = ["end_main", "stop_picking", "pick_nothing"];
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const isPlay = ({ kind }) => kind === "play";
const chanceText = ({ chance }) =>
  chance != null && say("play.clears", { chance: percent(chance) });
const playTerms = (option) => [
  say(option.baton_touch ? "play.baton_touch" : "play.play"),
  counted("energy", option.energy),
];

/** What the mark on a card says: the least that it costs to play, or what choosing it does. */
function offerLabel(options) {
  const plays = options.filter(isPlay);
  if (plays.length > 0)
    return [say("play.play"), counted("energy", Math.min(...plays.map(({ energy }) => energy)))];
  return chanceText(options[0]) || say(`play.${options[0].kind}`);
}

export class Choosing {
  /** `answer` takes an option, or `{kind: "unpick", card}`. */
  constructor(table, state, answer) {
    Object.assign(this, { table, state, answer, decision: state.decision });
    Object.assign(this, { selected: null, hints: [] });
    // The second click of a double click would land on the next decision.
    this.take = (option, event) => event.detail > 1 || answer(option);
  }

  show() {
    const { table, decision } = this;
    const markPicked = pickedMarker(decision);
    this.hinted = decision.options.find(({ id }) => id === this.hints[0]?.id);
    this.placed = new Set();
    table.showBoard(this.state, (node, spot, face) => {
      if (!markPicked(node, spot)) this.wire(node, spot, face);
      else if (this.state.can_undo) this.offer(node, [{ kind: "unpick", card: spot.card }], face);
    });
    const elsewhere = decision.options.filter((option) => !this.placed.has(option));
    this.showTray(elsewhere.filter(({ card }) => card));
    const guide = decision.question.kind === "main" ? "play.guide_main" : "play.guide_pick";
    redraw(
      table.parts.decision,
      table.question(decision),
      make(
        "div.actions",
        elsewhere.filter(({ card }) => !card).map((option) => this.answerButton(option)),
      ),
      this.hints.length > 0 ? this.hintList() : this.placed.size > 0 && make("p.faint", say(guide)),
    );
  }

  /** Cards that are not on the table lie over it, and can be folded away. */
  showTray(options) {
    const { table } = this;
    const zones = [...new Set(options.map(({ zone }) => say(`zone.${zone}`)))];
    const tiles = options.map((option) => {
      const tile = table.makeReadable(cardTile(table.game.cards.get(option.card)), option.card);
      tile.dataset.key = `tray ${option.id}`;
      if (zones.length > 1)
        tile.querySelector(".states").append(make("span", say(`zone.${option.zone}`)));
      if (option.twins) tile.querySelector(".states").append(make("span", `#${option.twins + 1}`));
      this.wire(tile, spotOf(option, this.decision.player), undefined, [option]);
      return tile;
    });
    const heading = make("summary", zones.join(" / "), make("span", say("play.fold")));
    const list = make("div.tiles", { "data-key": "tray" }, tiles);
    redraw(table.tray, tiles.length > 0 && make("details", { open: true }, heading, list));
  }

  wire(node, spot, face, options = optionsAt(this.decision, spot)) {
    const { player } = this.decision;
    const target = this.selected?.options.find((option) => isTarget(option, player, spot));
    for (const option of options) this.placed.add(option);
    if (options.includes(this.hinted) || isTarget(this.hinted, player, spot))
      mark(node, "better", `★ ${say("play.hint")}`);
    if (target) {
      mark(node, "target", playTerms(target));
      node.tabIndex = 0;
      node.onclick = (event) => this.take(target, event);
    } else if (options.length > 0) {
      if (this.selected?.key === node.dataset.key) node.classList.add("legal");
      else mark(node, "legal", offerLabel(options));
      this.offer(node, options, face);
    }
  }

  offer(node, options, face) {
    const { key } = node.dataset;
    if (this.selected?.key === key)
      mark(node, "selected", say(options.some(isPlay) ? "play.where" : "play.again"));
    node.tabIndex = 0;
    node.onclick = (event) => this.click(key, options, face, event);
  }

  /** A mouse or the keyboard has opened the card on reaching it. A finger opens it first. */
  click(key, options, face, event) {
    const [option] = options;
    const byKey = event.detail === 0;
    const byMouse = this.table.pointer === "mouse" && option.kind !== "activate";
    if (options.length === 1 && !isPlay(option)) {
      if (this.selected?.key === key) return this.answer(option);
      if (byKey || byMouse || option.kind === "area") return this.take(option, event);
    }
    this.selected = { key, options };
    this.show();
    const uses = options.filter((offered) => !isPlay(offered));
    this.table.read(
      option.card,
      face,
      uses.map((use) => this.answerButton(use, uses.length > 1 ? null : say(`play.${use.kind}`))),
    );
    if (byKey) this.focusFirst();
  }

  deselect() {
    const key = this.selected?.key;
    this.selected = null;
    this.show();
    if (key && this.table.root.querySelector(":focus-visible"))
      this.table.root.querySelector(`[data-key="${key}"]`).focus();
  }

  /** What the arrow keys go through. */
  choices() {
    const among = this.selected
      ? ".target, .reading .actions .button"
      : ".legal:is(.card, .area), .card.picked, .decision .button";
    return [...this.table.root.querySelectorAll(`:is(${among}):not(.mark)`)];
  }

  focusFirst() {
    const choices = this.choices();
    (choices.find((node) => node.matches(".better")) ?? choices[0])?.focus();
  }

  focusNext(by) {
    const choices = this.choices();
    const at = choices.indexOf(document.activeElement);
    if (at < 0) this.focusFirst();
    else choices.at((at + by) % choices.length).focus();
  }

  answerButton(option, brief) {
    const chance = chanceText(option);
    const label = [
      option === this.hinted && "★ ",
      brief ?? [option.kind === "colour" && icon(option.value), capitalised(option.text)],
      chance && ` (${chance})`,
    ];
    const node = button(`answer ${option.id}`, label, (event) => this.take(option, event), {
      "data-main": Boolean(brief) || PASSES.includes(option.kind),
    });
    node.classList.toggle("better", option === this.hinted);
    return node;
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
      make("h3", `★ ${say("play.hint_from", { name: agentText(this.state.adviser) })}`),
      make("ol", items),
    );
  }
}
