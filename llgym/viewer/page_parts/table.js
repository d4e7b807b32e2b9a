// The screen that a game and a replay share: the board, a dock of controls, and a panel.
import { drawBoard } from "./board.js";
import { cardDetail, cardTile } from "./cards.js";
import { closeButton } from "./dialogs.js";
import { button, make, redraw } from "./dom.js";
import { withIcons } from "./icons.js";
import { openRules } from "./rules.js";
import { say } from "./words.js";

export const isNarrow = () => matchMedia("(max-width: 820px)").matches;

export class Table {
  /** `game` is as for `drawBoard`. `tabs` names the panel's parts, of which a phone shows one. */
  constructor(game, tabs = ["decision", "account"]) {
    this.game = game;
    this.board = make("div.board");
    this.tray = make("div.tray");
    this.dock = make("div.dock");
    this.reading = make("section.reading", { "aria-label": say("panel.card") });
    this.parts = Object.fromEntries(
      tabs.map((tab) => [tab, make(`section.part.${tab}`, { "aria-label": say(`panel.${tab}`) })]),
    );
    this.tabs = make("nav.tabs");
    this.panel = make("aside.panel", this.tabs, Object.values(this.parts), this.reading);
    this.announcer = make("p.unseen", { "aria-live": "polite" });
    this.root = make("div.table", this.board, this.tray, this.panel, this.dock, this.announcer);
    // Safari calls every click a mouse's, but tells the truth when the pointer goes down.
    this.root.onpointerdown = (event) => (this.pointer = event.pointerType);
    // On a narrow screen an open card would hide the button that the keyboard has reached.
    this.parts.decision.addEventListener("focusin", ({ target }) => {
      if (isNarrow() && target.matches(".button:focus-visible")) this.closeCard();
    });
    this.openTab("decision");
  }

  openTab(chosen) {
    this.panel.dataset.tab = chosen;
    const tab = (name) =>
      button(`tab ${name}`, say(`panel.${name}`), () => this.openTab(name), {
        "aria-pressed": String(name === chosen),
      });
    redraw(this.tabs, Object.keys(this.parts).map(tab), this.rulesButton());
  }

  rulesButton() {
    return button("rules", say("rules.title"), () => openRules(this.phase));
  }

  /** A card opens under the mouse or the focus, or at a click unless `wire` gives the tile another use. */
  showBoard(frame, wire, banner) {
    const wired = (node, spot, face) => {
      if (face) this.makeReadable(node, face.card, face);
      wire(node, spot, face);
    };
    this.phase = frame.board.phase;
    redraw(this.board, drawBoard(frame, this.game, wired, banner));
  }

  makeReadable(node, number, face) {
    node.onclick = () => this.read(number, face);
    const reached = () => {
      const choosing = this.reading.querySelector(".actions .button");
      if (!choosing && this.open !== (face ?? number)) this.read(number, face);
    };
    node.onpointermove = (event) => event.pointerType === "mouse" && !isNarrow() && reached();
    node.onfocus = () => node.matches(":focus-visible") && reached();
    return node;
  }

  /** `actions` are buttons for what can be done with the card. */
  read(number, face, actions = []) {
    const { cards } = this.game;
    const close = closeButton(() => this.dismissCard());
    redraw(
      this.reading,
      close,
      actions.length > 0 && make("div.actions", actions),
      cardDetail(cards.get(number), face, cards),
    );
    this.reading.scrollTop = 0;
    this.open = face ?? number;
  }

  closeCard() {
    redraw(this.reading);
    this.open = null;
  }

  dismissCard() {
    this.closeCard();
    this.onClose?.();
  }

  announce(text = "") {
    redraw(this.announcer, withIcons(text));
  }

  /** The question, beside the card that it is about or else the one that asks it. */
  question({ prompt, question, asks = prompt }, who = "") {
    const { cards } = this.game;
    const shown = question?.about ?? question?.card;
    const picked = question?.picked?.map((number) => cards.get(number).name).join(", ");
    this.announce(who + prompt);
    return make(
      "div.question",
      shown && this.makeReadable(cardTile(cards.get(shown)), shown),
      make("div", make("p", who, withIcons(asks)), picked && make("p.faint", `✓ ${picked}`)),
    );
  }

  /** Whose card asks, and by which ability. */
  asker({ question, ability }) {
    if (!question?.card || !ability) return null;
    const card = this.game.cards.get(question.card).name;
    const name = say(question.opponents ? "decision.their_asker" : "decision.asker", { card });
    return make("p.ability.asker", make("b", name), " ", withIcons(ability));
  }

  /** Lines from `fresh` on are set off. */
  showAccount(lines, fresh) {
    const items = lines.map(({ kind, player, text, onclick }, place) => {
      const whose = player === this.game.near ? "near" : "far";
      return make(
        `li.${whose}.${place >= fresh ? "fresh" : ""}`,
        { onclick, "data-kind": kind },
        withIcons(text),
      );
    });
    redraw(this.parts.account, make("ol", items));
    this.parts.account.scrollTop = 0; // which is its end
  }
}
