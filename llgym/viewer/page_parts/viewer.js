// Steps through a recorded game, with its review if it has one.
import { mark } from "./cards.js";
import { isTarget, markAbout, optionsAt, pickedMarker } from "./decisions.js";
import { button, make, percent, redraw } from "./dom.js";
import { chanceOf, markText, winGraph } from "./graph.js";
import { withIcons } from "./icons.js";
import { gameResult, roundResult } from "./results.js";
import { isNarrow, Table } from "./table.js";
import { agentText, language, resultText, say } from "./words.js";

/** What the better move changes. An earlier release's reviews do not say. */
const reasonText = ({ why }) => why && say("coach.review", { changes: why[language()] });

export class Viewer {
  /** `address(frame)` is the link to a frame, counted from 1. `extras(viewer)` adds controls. */
  constructor(replay, { address, near = 0, reviewed, extras = () => [] }) {
    Object.assign(this, { replay, address, extras, frames: replay.frames, at: 0, review: null });
    const cards = new Map(replay.cards.map((card) => [card.number, card]));
    this.game = { names: replay.names, decks: replay.decks, cards, near, bothHands: true };
    this.table = new Table(this.game, ["decision", "account", ...(reviewed ? ["mistakes"] : [])]);
    this.slider = make("input", {
      type: "range",
      min: 0,
      max: this.frames.length - 1,
      "aria-label": say("viewer.timeline"),
    });
    this.slider.oninput = () => this.show(Number(this.slider.value));
    this.graph = make("div");
    this.findings = make("div.findings");
    this.table.parts.mistakes?.append(this.findings);
    this.controls = make("div.controls");
    this.root = this.table.root;
    this.root.classList.add("viewer");
    this.table.dock.append(make("div.timeline", this.graph, this.slider), this.controls);
  }

  setReview(review) {
    this.review = review;
    const { frames, replay } = this;
    const last = review.moves.at(-1)?.frame ?? -1;
    const stopped = frames.slice(last + 1).some(({ decision }) => decision);
    this.judgedTo = stopped ? last : frames.length - 1;
    const goTo = (frame) => {
      this.show(frame);
      this.table.openTab(isNarrow() ? "decision" : "mistakes");
    };
    const worst = review.moves.filter((move) => move.mark).sort((a, b) => b.loss - a.loss);
    const items = worst.map((move) => {
      const { board, decision } = frames[move.frame];
      const heading = `${markText(move)} · ${replay.names[move.player]} · ${say("viewer.turn", { turn: board.turn })}`;
      const { text } = decision.options.find(({ id }) => id === decision.chosen);
      return make(
        "li",
        make(
          "button.option",
          { onclick: () => goTo(move.frame) },
          make(
            "span",
            make("b", heading),
            make("br"),
            withIcons(text),
            move.why && make("span.why", reasonText(move)),
          ),
        ),
      );
    });
    const method = make(
      "p.faint",
      say(worst.length > 0 ? "review.method" : "review.flawless", {
        agent: agentText(review.agent),
      }),
    );
    const points = ({ value, margin }, sign = "") =>
      `${value < 0 ? "−" : sign}${Math.abs(100 * value).toFixed(0)}\u00a0±${(100 * margin).toFixed(0)}`;
    const totals = review.players.map(({ given_up, luck }, player) =>
      make(
        "p",
        say("review.totals", {
          name: replay.names[player],
          given_up: points(given_up),
          luck: points(luck, "+"),
        }),
      ),
    );
    redraw(
      this.findings,
      stopped && make("p.problem", say("review.stopped", { frame: last + 1 })),
      make("ol", items),
      worst.some(reasonText) && make("p.faint", say("coach.hint")),
      totals,
      method,
    );
    redraw(this.graph, winGraph(review.moves, replay, this.game.near, goTo, this.judgedTo));
    this.show(this.at);
  }

  show(index) {
    this.at = Math.max(0, Math.min(this.frames.length - 1, Math.trunc(index) || 0));
    const frame = this.frames[this.at];
    const move = this.review?.moves.find((reviewed) => reviewed.frame === this.at);
    this.slider.value = this.at;
    this.table.showBoard(frame, this.marker(frame.decision, move), this.banner());
    if (isNarrow())
      this.table.board.querySelector(".chosen, .spotlight")?.scrollIntoView({ block: "nearest" });
    this.showDecision(frame, move);
    const told = this.frames.slice(0, this.at + 1);
    const lines = told.flatMap(({ account }, at) =>
      account.map((line) => ({ ...line, onclick: () => this.show(at) })),
    );
    this.table.showAccount(lines, lines.length - frame.account.length);
    this.showControls();
    // Browsers limit how often the address may change.
    clearTimeout(this.pending);
    this.pending = setTimeout(
      () => this.root.isConnected && history.replaceState(null, "", this.address(this.at + 1)),
      80,
    );
  }

  banner() {
    const { end, names } = this.replay;
    if (this.at === this.frames.length - 1)
      return gameResult(
        resultText(end, names),
        this.frames.flatMap(({ account }) => account),
      );
    if (this.at > this.judgedTo) return make("span.unjudged", say("review.unjudged"));
    const move = this.review?.moves.findLast(({ frame }) => frame <= this.at);
    const { near } = this.game;
    return (
      move &&
      make(
        "span",
        say("review.chance", { name: names[near], chance: percent(chanceOf(near, move)) }),
      )
    );
  }

  marker(decision, move) {
    const markPicked = pickedMarker(decision);
    const wanted = { chosen: decision?.chosen, better: move?.mark ? move.best : null };
    const done = new Set();
    return (node, spot) => {
      if (!decision || markPicked(node, spot)) return;
      markAbout(decision, node, spot);
      for (const [kind, id] of Object.entries(wanted)) {
        const option = decision.options.find((offered) => offered.id === id);
        const here = !done.has(kind) && optionsAt(decision, spot).includes(option);
        if (here) done.add(kind);
        if (here || isTarget(option, decision.player, spot))
          mark(node, kind, say(`decision.${kind}`));
      }
    };
  }

  showDecision({ decision, account }, move) {
    const { table, replay } = this;
    const round = roundResult(account, this.game.near);
    if (!decision) {
      const text =
        this.at === this.frames.length - 1
          ? resultText(replay.end, replay.names)
          : account.at(-1)?.text;
      table.announce(text);
      const said =
        text !== round?.textContent && make("div.question", make("p", withIcons(text ?? "")));
      return redraw(table.parts.decision, round, said);
    }
    const better = move?.mark ? move.best : null;
    const rank = ({ id, probability = 0 }) =>
      id === decision.chosen ? 3 : id === better ? 2 : probability;
    const items = decision.options
      .toSorted((a, b) => rank(b) - rank(a))
      .map(({ id, text, card, probability }) => {
        const kind = id === decision.chosen ? "chosen" : id === better ? "better" : "";
        const option = make(
          `button.option.${kind}`,
          { style: { "--share": percent(probability ?? 0) } },
          kind && make(`span.mark.${kind}`, say(`decision.${kind}`)),
          make("span", withIcons(text)),
          probability != null && make("span.share", percent(probability, 1)),
        );
        return make("li", this.game.cards.has(card) ? table.makeReadable(option, card) : option);
      });
    const question = table.question(decision, `${replay.names[decision.player]}: `);
    redraw(
      table.parts.decision,
      move?.mark && make("p.judged", markText(move)),
      move?.why && make("p.why", { title: say("coach.hint") }, reasonText(move)),
      round,
      question,
      table.asker(decision),
      make("ol", items),
    );
    table.parts.decision.scrollTop = 0;
  }

  /** The frames that each key, and the button beside it, lead to. */
  steps() {
    const { at, frames } = this;
    const start = (turn) => frames.findIndex(({ board }) => board.turn >= turn);
    const next = start(frames[at].board.turn + 1);
    return {
      PageUp: start(frames[Math.max(at - 1, 0)].board.turn),
      ArrowLeft: Math.max(at - 1, 0),
      ArrowRight: Math.min(at + 1, frames.length - 1),
      PageDown: next < 0 ? frames.length - 1 : next,
      Home: 0,
      End: frames.length - 1,
    };
  }

  showControls() {
    const steps = this.steps();
    const named = (key) => ({ title: say(`viewer.${key}`), "aria-label": say(`viewer.${key}`) });
    const step = (key, sign, to) =>
      button(key, sign, () => this.show(to), { ...named(key), disabled: to === this.at });
    redraw(
      this.controls,
      step("last_turn", "«", steps.PageUp),
      step("back", "‹", steps.ArrowLeft),
      make("span.place", `${this.at + 1} / ${this.frames.length}`),
      step("next", "›", steps.ArrowRight),
      step("next_turn", "»", steps.PageDown),
      button("flip", "⇅", () => this.flip(), named("flip")),
      make("span.spacer"),
      this.extras(this),
    );
  }

  flip() {
    this.game.near = 1 - this.game.near;
    if (this.review) this.setReview(this.review);
    else this.show(this.at);
  }

  onKey(event) {
    if (event.key === "Escape") this.table.closeCard();
    const frame = this.steps()[event.key];
    if (
      frame === undefined ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey ||
      event.target.closest("dialog")
    )
      return;
    event.preventDefault();
    this.show(frame);
  }
}
