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
import { Guide } from "./guide.js";
import { newsOf } from "./news.js";
import { AREAS } from "./parts/board.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { withIcons } from "./parts/icons.js";
import { gameResult, roundResult } from "./parts/results.js";
import { Table } from "./parts/table.js";
import { agentText, resultText, say, titleText } from "./parts/words.js";
import { practiceNote } from "./practice.js";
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
  round: 2600,
  end: 0,
};
const OWN_MOVE = 120;
const CHOSEN_PHASES = ["mulligan", "main", "live_set"];
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

class Play {
  constructor(setting, id, state) {
    Object.assign(this, { id, state, busy: false, clicked: [], guide: new Guide(id) });
    this.preferences = remembered("play", { pace: "normal", win_bar: false });
    this.table = new Table({
      names: state.names,
      decks: state.decks,
      cards: setting.cards,
      near: state.you,
    });
    this.table.onClose = () => this.choosing?.deselect();
    this.root = this.table.root;
    this.root.classList.add("playing");
    this.title = titleText(state);
    this.note = practiceNote(id, () => this.root.isConnected);
  }

  shown() {
    const { table, state } = this;
    const lesson = state.decision && this.guide.due(state);
    this.choosing = null;
    table.closeCard();
    table.showAccount(state.account, state.fresh);
    if (lesson) this.showLesson(lesson);
    else if (state.decision) this.showDecision();
    else this.showEnd();
    table.parts.decision.scrollTop = 0;
    this.showControls();
    this.choosing?.bringIntoView();
    if (this.choosing && this.guide.active) this.hint(false);
  }

  news() {
    return newsOf(this.state, () => this.toggleLog());
  }

  toggleLog() {
    this.table.closeCard();
    this.table.openTab(this.table.panel.dataset.tab === "account" ? "decision" : "account");
    this.showControls();
  }

  showDecision() {
    const { table, state } = this;
    const picked = state.decision.question.picked ?? [];
    this.clicked = picked.length > 0 ? this.clicked.slice(0, picked.length) : [];
    const answer = ({ kind, id, card }, tile) => {
      if (kind === "unpick") this.clicked = this.clicked.filter(({ key }) => key !== tile.key);
      else if (card && card === tile?.card && !tile.key.startsWith("tray")) this.clicked.push(tile);
      return kind === "unpick" ? this.send("unpick", { card }) : this.send("move", { action: id });
    };
    const news = () => this.news();
    this.choosing = new Choosing(table, state, { answer, clicked: this.clicked, news });
    this.choosing.show();
  }

  showLesson(name) {
    const { table, state } = this;
    const goOn = (byKeyboard) => {
      this.shown();
      if (byKeyboard) this.refocus();
    };
    redraw(table.tray);
    table.showBoard(state, () => {});
    const round = roundResult(state.account.slice(state.fresh), state.you);
    redraw(table.parts.decision, name === "verdict" && round, this.guide.lesson(name, goOn));
    table.announce(say(`guide.${name}`));
  }

  showEnd() {
    const { table, state } = this;
    const result = resultText(state.end, state.names);
    const ways = [
      link(`#/review/${this.id}`, say("play.review"), MAIN),
      link("#/", say("play.new_game")),
    ];
    redraw(table.tray);
    table.showBoard(state, () => {}, gameResult(result, state.account));
    table.announce(result);
    redraw(table.parts.decision, this.news(), make("div.actions", ways));
  }

  winBar() {
    const { win_chance, adviser, decision } = this.state;
    if (!this.preferences.win_bar || !decision) return null;
    if (win_chance == null)
      return make("p.faint", say("play.no_win_chance", { name: agentText(adviser) }));
    const chance = percent(win_chance);
    return make(
      "div.win-bar",
      { style: { "--share": chance } },
      say("play.win_chance", { chance }),
    );
  }

  showControls() {
    const { state, table, busy } = this;
    const undo = (event) => event.detail > 1 || this.send("undo");
    const menu = say("play.settings");
    this.root.setAttribute("aria-busy", busy);
    redraw(
      table.dock,
      this.winBar(),
      make(
        "div.controls",
        button("undo", `↶ ${say("play.undo")}`, undo, { disabled: busy || !state.can_undo }),
        button("hint", `★ ${say("play.hint")}`, (event) => this.hint(event.detail === 0), {
          disabled: !this.choosing,
        }),
        make("span.spacer"),
        button("log", say("panel.account"), () => this.toggleLog(), {
          "aria-pressed": String(table.panel.dataset.tab === "account"),
        }),
        table.rulesButton(),
        button("settings", "☰", () => this.openSettings(), { title: menu, "aria-label": menu }),
      ),
    );
  }

  /** A refusal brings the game as the server has it. */
  async send(change, values = {}) {
    if (this.busy) return;
    const focused = this.root.querySelector(":focus-visible");
    this.root.style.setProperty("--panel-height", `${this.table.panel.offsetHeight}px`);
    this.busy = true;
    this.choosing = null;
    this.showControls();
    clearNotice();
    try {
      const next = await post(`/games/${this.id}/${change}`, {
        revision: this.state.revision,
        ...values,
      });
      await this.unfold(next);
      this.state = next;
    } catch (error) {
      if (error.status) this.state = await get(`/games/${this.id}`);
      throw error;
    } finally {
      this.busy = false;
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

  async unfold({ beats, account, fresh, you }) {
    const { table } = this;
    const pace = PACES[this.preferences.pace] ?? 1;
    const skipped = new Promise((resolve) => (this.skip = resolve));
    const [latest, purpose] = [make("p.latest"), make("p.faint")];
    const skip = button("skip", say("play.skip"), (event) => event.detail > 1 || this.skip(true));
    const narrate = () => redraw(table.parts.decision, skip, latest, purpose);
    let onTable = new Set(this.shownCards(this.state.board));
    this.root.style.setProperty("--pace", pace);
    table.closeCard();
    table.openTab("decision");
    redraw(table.tray);
    narrate();
    for (const beat of pace > 0 ? beats : []) {
      const { kind, player, text } = account[beat.told - 1];
      const greet = (node, { player, zone, area, card }) =>
        node.classList.toggle(
          "arrived",
          zone === "stage" && Boolean(card) && !onTable.has(`${player} ${area} ${card}`),
        );
      const told = account.slice(0, beat.told);
      table.showBoard(beat, greet, kind === "round" && make("div.banner", roundResult(told, you)));
      table.showAccount(told, fresh);
      table.announce(text);
      redraw(latest, withIcons(text));
      purpose.textContent = say(`phase_help.${table.phase}`);
      onTable = new Set(this.shownCards(beat.board));
      const lesson = this.guide.due({ account: told });
      if (lesson) {
        await new Promise((read) => {
          redraw(table.parts.decision, this.guide.lesson(lesson, read));
          table.parts.decision.querySelector(".button").focus();
        });
        narrate();
        continue;
      }
      const chosen = player === you && kind === "action" && CHOSEN_PHASES.includes(table.phase);
      const pause = chosen ? OWN_MOVE : PAUSES[kind];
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
      if (choosing !== this.choosing) return; // a move has overtaken it
      this.state = await get(`/games/${this.id}`);
      if (this.state.revision !== choosing.state.revision) this.shown();
      throw error;
    }
    if (choosing !== this.choosing) return;
    this.table.closeCard();
    this.table.openTab("decision");
    choosing.deselect();
    this.showControls();
    if (byKeyboard) choosing.focusFirst();
    choosing.bringIntoView();
    if (!this.guide.active)
      this.root.querySelector(".hints li").scrollIntoView({ block: "nearest" });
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
    const concede = () => {
      dialog.close();
      confirmed(say("play.concede_sure"), say("play.concede"), () => this.send("concede"));
    };
    const over = this.busy || !this.state.decision;
    const dialog = openDialog(
      say("play.settings"),
      labelled(say("play.pace"), pace),
      make("label.ticked", bar, say("play.win_bar")),
      make("div.actions", button("concede", say("play.concede"), concede, { disabled: over })),
    );
  }

  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("dialog")) return;
    // A key that is held down would answer one decision after another.
    if (event.repeat && event.key !== "Tab" && !ARROWS[event.key]) return event.preventDefault();
    if (event.key === "Escape") this.table.dismissCard();
    else if (event.key === " " && this.busy) this.skip?.(true);
    else if (event.key.toLowerCase() === "h") this.hint(true);
    else if (ARROWS[event.key]) this.choosing?.focusNext(ARROWS[event.key]);
    else if (event.key.toLowerCase() === "u" && this.state.can_undo) this.send("undo");
  }
}

export const playScreen = async (setting, id) => new Play(setting, id, await get(`/games/${id}`));
