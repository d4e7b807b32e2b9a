// One decision of the player's: marks its options on the board, and takes clicks and keys on them.
import { cardTile, mark } from "./parts/cards.js";
import {
  isTarget,
  markAbout,
  optionsAt,
  pickedFrom,
  pickedMarker,
  spotOf,
} from "./parts/decisions.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { counted, icon, withIcons } from "./parts/icons.js";
import { agentText, say } from "./parts/words.js";

const MULLIGAN_WORDS = { pick_nothing: "play.keep_hand", stop_picking: "play.redraw" };
// To pick nothing is seldom what is wanted, unless it keeps the opening hand.
const isUsualEnd = ({ kind }, { purpose }) =>
  ["end_main", "stop_picking"].includes(kind) || purpose === "mulligan";
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const answerText = ({ kind, text }, { purpose }) =>
  purpose === "mulligan" && kind in MULLIGAN_WORDS
    ? say(MULLIGAN_WORDS[kind])
    : withIcons(capitalised(text));
const isPlay = ({ kind }) => kind === "play";
const chanceText = ({ chance }) =>
  chance != null && say("play.clears", { chance: percent(chance) });
const playTerms = (option) => [
  say(option.baton_touch ? "play.baton_touch" : "play.play"),
  counted("energy", option.energy),
];

/** What the mark on a card says: the least that it costs to play, or what choosing it does. */
function offerLabel(options, cards) {
  const [option] = options;
  const plays = options.filter(isPlay);
  if (plays.length > 0)
    return [say("play.play"), counted("energy", Math.min(...plays.map(({ energy }) => energy)))];
  if (option.purpose === "set" && cards.get(option.card).kind !== "live") return say("play.swap");
  const price = option.price != null && counted("energy", option.price);
  return chanceText(option) || [say(`play.${option.kind}`), price];
}

export class Choosing {
  /**
   * `answer` takes an option, or `{kind: "unpick", card}`, and the tile that was clicked last.
   * `clicked` is as for `pickedMarker`, and `news()` gives what stands above the question.
   */
  constructor(table, state, { answer, clicked, news }) {
    Object.assign(this, { table, state, clicked, news, decision: state.decision });
    Object.assign(this, { selected: null, hints: [] });
    this.answer = (option) => answer(option, this.lastClicked);
    // The second click of a double click would land on the next decision.
    this.take = (option, event) => event.detail > 1 || this.answer(option);
  }

  show() {
    const { table, decision } = this;
    const markPicked = pickedMarker(decision, this.clicked);
    this.hinted = decision.options.find(({ id }) => id === this.hints[0]?.id);
    this.placed = new Set();
    const wire = (node, spot, face, options) => {
      markAbout(decision, node, spot);
      if (!markPicked(node, spot)) this.wire(node, spot, face, options);
      else if (this.state.can_undo) this.offer(node, [{ kind: "unpick", card: spot.card }], face);
    };
    table.showBoard(this.state, wire);
    const elsewhere = decision.options.filter((option) => !this.placed.has(option));
    // The tray may cover the table, so it has all of an ability's cards if it has any.
    const covering = decision.question.kind !== "main" && elsewhere.some(({ card }) => card);
    const loose = (covering ? decision.options : elsewhere)
      .filter(({ card }) => card)
      .map((option) => ({ ...spotOf(option, decision.player), options: [option] }));
    const picked = markPicked.unmarked.map(({ card }) => ({ ...pickedFrom(decision), card }));
    this.showTray([...picked, ...loose], wire);
    const answers = elsewhere.filter(({ card }) => !card);
    redraw(
      table.parts.decision,
      this.news(),
      make(
        "div.asking",
        table.question(decision),
        make(
          "div.actions",
          answers.map((option) => this.answerButton(option)),
        ),
      ),
      this.hints.length > 0 && this.hintList(),
      table.asker(decision),
      !decision.question.card &&
        make(
          "p.faint.purpose",
          say(`phase_help.${table.phase}`),
          " ",
          decision.options.some(isPlay) && say("play.guide_main"),
        ),
    );
  }

  /** Cards that are not on the table lie over it, and can be folded away. */
  showTray(spots, wire) {
    const { table } = this;
    const { cards, names } = table.game;
    const pileOf = ({ player, zone }) => `${names[player]}: ${say(`zone.${zone}`)}`;
    const piles = [...new Set(spots.map(pileOf))];
    // In the cards' own order, so that one stays where it is when it is picked.
    const tiles = spots
      .toSorted((a, b) => cards.get(a.card).id - cards.get(b.card).id)
      .map((spot, place) => {
        const tile = table.makeReadable(cardTile(cards.get(spot.card)), spot.card);
        const twins = spot.options?.[0].twins;
        const notes = [
          piles.length > 1 && say(spot.area ? `area.${spot.area}` : `zone.${spot.zone}`),
          twins && `#${twins + 1}`,
        ].filter(Boolean);
        tile.dataset.key = `tray ${place}`;
        tile.querySelector(".states").append(...notes.map((note) => make("span", note)));
        wire(tile, spot, undefined, spot.options);
        return tile;
      });
    const heading = make("summary", piles.join(" / "), make("span", say("play.fold")));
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
      else mark(node, "legal", offerLabel(options, this.table.game.cards));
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
    this.lastClicked = { key, card: option.card };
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

  /** A small screen may have to scroll to the hint's card, or to those that can be chosen. */
  bringIntoView() {
    const { root, board } = this.table;
    const setting = this.decision.question.purpose === "set" && ".hand .card.live.legal";
    const wanted = [
      ":is(.hand, .tray) .card.better",
      ".card.better",
      ".card.picked",
      setting,
      ".card.legal",
    ];
    const node = wanted.map((selector) => selector && root.querySelector(selector)).find(Boolean);
    board.scrollTop = board.scrollHeight;
    node?.scrollIntoView({ block: "nearest", inline: "nearest" });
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
    const [chance, { question }] = [chanceText(option), this.decision];
    const label = [
      option === this.hinted && "★ ",
      brief ?? [option.kind === "colour" && icon(option.value), answerText(option, question)],
      chance && ` (${chance})`,
    ];
    const node = button(
      `answer ${option.id}`,
      make("span", label),
      (event) => this.take(option, event),
      {
        "data-main": Boolean(brief) || isUsualEnd(option, question),
      },
    );
    node.classList.toggle("better", option === this.hinted);
    return node;
  }

  hintList() {
    const items = this.hints.map(({ id, share, why }) => {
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
          make(
            "span",
            answerText(option, this.decision.question),
            make("span.why", capitalised(why)),
          ),
          share != null && make("span.share", percent(share)),
        ),
      );
    });
    return make(
      "div.hints",
      make("h3", `★ ${say("play.hint_from", { name: agentText(this.state.adviser) })}`),
      make("ol", items),
      make("p.faint", say("coach.hint")),
    );
  }
}
