// A game against an agent.
import { Choosing } from "./choosing.js";
import {
  clearNotice,
  confirmed,
  labelled,
  link,
  MAIN,
  remember,
  remembered,
  select,
} from "./controls.js";
import { AREAS } from "./parts/board.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { Table } from "./parts/table.js";
import { resultText, say, titleText } from "./parts/words.js";
import { get, post } from "./server.js";

const PACES = { slow: 1.7, normal: 1, fast: 0.45, instant: 0 };
// How long each kind of line stays, in milliseconds. The player knows their own moves already.
const PAUSES = {
  turn: 600,
  action: 650,
  ability: 1200,
  effect: 650,
  yell: 1900,
  success: 2000,
  failure: 2400,
};
const OWN_MOVE = 120;
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

class Play {
  constructor(setting, id, state) {
    Object.assign(this, { id, state, busy: false, fresh: state.account.length });
    this.preferences = remembered("play", { pace: "normal", win_bar: false });
    this.table = new Table({
      names: state.names,
      decks: state.decks,
      cards: setting.cards,
      near: state.you,
    });
    this.table.onClose = () => this.choosing?.deselect();
    this.root = this.table.root;
    this.title = titleText(state);
  }

  shown() {
    const { table, state } = this;
    table.closeCard();
    table.showAccount(state.account, this.fresh);
    const answer = ({ kind, id, card }) =>
      kind === "unpick" ? this.send("unpick", { card }) : this.send("move", { action: id });
    this.choosing = state.decision && new Choosing(table, state, answer);
    if (this.choosing) this.choosing.show();
    else this.showEnd();
    table.parts.decision.scrollTop = 0;
    this.showControls();
  }

  showEnd() {
    const { table, state } = this;
    const result = resultText(state.end, state.names);
    const ways = [
      link(`#/review/${this.id}`, say("play.review"), MAIN),
      link("#/", say("play.new_game")),
    ];
    redraw(table.tray);
    table.showBoard(state, () => {}, make("strong.result", result));
    redraw(table.parts.decision, table.question({ prompt: result }), make("div.actions", ways));
  }

  showControls() {
    const { state, busy } = this;
    const off = busy || !state.decision;
    const chance =
      this.preferences.win_bar && state.win_chance != null && percent(state.win_chance);
    const concede = () =>
      confirmed(say("play.concede_sure"), say("play.concede"), () => this.send("concede"));
    this.root.setAttribute("aria-busy", busy);
    redraw(
      this.table.dock,
      chance &&
        make("div.win-bar", { style: { "--share": chance } }, say("play.win_chance", { chance })),
      make(
        "div.controls",
        button("undo", `↶ ${say("play.undo")}`, (event) => event.detail > 1 || this.send("undo"), {
          disabled: off || !state.can_undo,
        }),
        button("hint", `★ ${say("play.hint")}`, (event) => this.hint(event.detail === 0), {
          disabled: off,
        }),
        make("span.spacer"),
        button("settings", say("play.settings"), () => this.openSettings()),
        button("concede", say("play.concede"), concede, { disabled: off }),
      ),
    );
  }

  /** A refusal brings the game as the server has it. */
  async send(change, values = {}) {
    if (this.busy) return;
    const focused = this.root.querySelector(":focus-visible");
    this.busy = true;
    this.choosing = null;
    this.showControls();
    clearNotice();
    try {
      const next = await post(`/games/${this.id}/${change}`, {
        revision: this.state.revision,
        ...values,
      });
      this.fresh = Math.min(this.state.account.length, next.account.length);
      await this.unfold(next);
      this.state = next;
    } catch (error) {
      if (error.status) this.state = await get(`/games/${this.id}`);
      throw error;
    } finally {
      this.busy = false;
      this.table.openTab("decision");
      this.shown();
      if (focused) this.refocus(focused.dataset.key);
    }
  }

  /** The keyboard stays on Undo, or among the cards that are being picked. */
  refocus(key) {
    const stays = key === "undo" || this.state.decision?.question.picked;
    const same = stays && this.root.querySelector(`[data-key="${key}"]:enabled`);
    if (same) same.focus();
    else if (this.choosing) this.choosing.focusFirst();
    else this.table.parts.decision.querySelector(".button").focus();
  }

  async unfold({ beats, account, you }) {
    const { table } = this;
    const pace = PACES[this.preferences.pace] ?? 1;
    const skipped = new Promise((resolve) => (this.skip = resolve));
    const latest = make("p.latest");
    let onTable = new Set(this.shownCards(this.state.board));
    this.root.style.setProperty("--pace", pace);
    table.closeCard();
    redraw(table.tray);
    redraw(
      table.parts.decision,
      button("skip", say("play.skip"), (event) => event.detail > 1 || this.skip(true)),
      latest,
    );
    for (const beat of pace > 0 ? beats : []) {
      const { kind, player, text } = account[beat.told - 1];
      const greet = (node, { player, zone, area, card }) =>
        node.classList.toggle(
          "arrived",
          zone === "stage" && Boolean(card) && !onTable.has(`${player} ${area} ${card}`),
        );
      table.showBoard(beat, greet);
      table.showAccount(account.slice(0, beat.told), this.fresh);
      latest.textContent = table.announcer.textContent = text;
      onTable = new Set(this.shownCards(beat.board));
      const pause = player === you && !beat.spotlight && kind !== "turn" ? OWN_MOVE : PAUSES[kind];
      const waited = new Promise((resolve) => setTimeout(resolve, pace * pause));
      if ((await Promise.race([waited, skipped])) || !this.root.isConnected) break;
    }
  }

  shownCards({ sides }) {
    return sides.flatMap(({ stage }, player) =>
      stage.map((face, area) => `${player} ${AREAS[area]} ${face?.card}`),
    );
  }

  async hint(byKeyboard) {
    const { choosing } = this;
    if (!choosing) return;
    try {
      choosing.hints = await get(`/games/${this.id}/hint?revision=${this.state.revision}`);
    } catch (error) {
      if (this.busy) return; // a move has overtaken it
      this.state = await get(`/games/${this.id}`);
      this.shown();
      throw error;
    }
    if (choosing !== this.choosing) return;
    this.table.closeCard();
    this.table.openTab("decision");
    choosing.deselect();
    if (byKeyboard) choosing.focusFirst();
    this.table.parts.decision.querySelector(".hints").scrollIntoView({ block: "nearest" });
  }

  openSettings() {
    const change = (name, value) => {
      this.preferences[name] = value;
      remember("play", this.preferences);
      this.showControls();
    };
    const paces = Object.keys(PACES).map((pace) => [pace, say(`play.${pace}`)]);
    const pace = select("pace", paces, this.preferences.pace, {
      onchange: () => change("pace", pace.value),
    });
    const bar = make("input", {
      type: "checkbox",
      name: "win_bar",
      checked: this.preferences.win_bar,
      onchange: () => change("win_bar", bar.checked),
    });
    openDialog(
      say("play.settings"),
      labelled(say("play.pace"), pace),
      make("label.ticked", bar, say("play.win_bar")),
    );
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("dialog")) return;
    // A key that is held down would answer one decision after another.
    if (event.repeat && event.key !== "Tab" && !ARROWS[event.key]) return event.preventDefault();
    if (event.key === "Escape") this.table.dismissCard();
    else if (event.key === " " && this.busy) this.skip?.(true);
    else if (event.key === "h") this.hint(true);
    else if (ARROWS[event.key]) this.choosing?.focusNext(ARROWS[event.key]);
    else if (event.key === "u" && this.state.can_undo) this.send("undo");
  }
}

export const playScreen = async (setting, id) => new Play(setting, id, await get(`/games/${id}`));
