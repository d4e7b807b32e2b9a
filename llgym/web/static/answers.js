// The answers that a deck has been given, the latest first.
import { confirmed, MAIN, oneAtATime, timeText } from "./controls.js";
import { openCard } from "./deck_list.js";
import { createDeck } from "./decks.js";
import { listed } from "./draft.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { deckText, say } from "./parts/words.js";
import { call, get } from "./server.js";

/** A rate or a difference, over a bar that spans its interval. */
function estimate({ value, low, high, clear }, reach) {
  const signed = clear !== undefined;
  const place = (share) => percent(signed ? 0.5 + share / (2 * reach) : share, 1);
  const figure = signed
    ? `${clear ? "" : "~ "}${value < 0 ? "−" : "+"}${Math.abs(100 * value).toFixed(1)}`
    : percent(value, 1);
  return [
    make(`span.${clear === false ? "faint" : "figure"}`, figure),
    make("span.faint", ` ±${(50 * (high - low)).toFixed(1)}`),
    make("span.interval", { style: { "--low": place(low), "--high": place(high) } }),
  ];
}

/** A text that ends in a card's number opens that card. */
function cardOrText(text, cards) {
  const card = cards.get(text.match(/[(（]([^(（]+)[)）]$/)?.[1]);
  return card ? make("button.card-link", { onclick: () => openCard(card) }, text) : text;
}

function answerTable({ title, columns, rows }, cards) {
  const keys = Object.keys(columns);
  const isText = (key) => typeof rows[0][key] === "string";
  const reach = (key) =>
    Math.max(0.001, ...rows.flatMap((row) => [row[key]?.high ?? 0, -(row[key]?.low ?? 0)]));
  const cell = (row, key) => {
    const value = key === "opponent" ? deckText(row[key]) : row[key];
    if (typeof value === "string")
      return make("td.text", { "data-column": key }, cardOrText(value, cards));
    if (typeof value !== "number") return make("td", value && estimate(value, reach(key)));
    return make("td", Number.isInteger(value) ? value.toLocaleString() : percent(value, 1));
  };
  const head = make(
    "tr",
    keys.map((key) => make(`th.${isText(key) ? "text" : ""}`, { scope: "col" }, columns[key])),
  );
  return [
    make("h3", title),
    make(
      "div.wide",
      { tabindex: 0 },
      make(
        "table",
        head,
        rows.map((row) =>
          make(
            "tr",
            keys.map((key) => cell(row, key)),
          ),
        ),
      ),
    ),
  ];
}

function answerParts({ result, stopped }, editor, drop) {
  const tables = Object.values(result.tables);
  const noisy = tables.some(({ rows }) =>
    rows.some((row) => Object.values(row).some((value) => value?.clear === false)),
  );
  const keep = oneAtATime(() =>
    createDeck({
      name: say("job.improved", { name: editor.deckName }),
      cards: result.better_cards,
      locks: editor.draft.now.locks,
    }),
  );
  const [finding, ...method] = result.summary;
  return [
    make("p.finding", finding),
    make(
      "p.lead",
      [stopped && say("job.stopped"), ...method, noisy && say("job.noise")]
        .filter(Boolean)
        .join(" "),
    ),
    make(
      "div.actions",
      result.better_cards && button("keep", say("job.keep"), keep, MAIN),
      button("drop", say("job.drop"), () => confirmed(say("job.drop_sure"), say("job.drop"), drop)),
    ),
    tables.map((table) => answerTable(table, editor.setting.cards)),
  ];
}

export class Answers {
  constructor(editor) {
    Object.assign(this, { editor, path: `/answers/${editor.id}`, root: make("div.stack") });
    this.shown = [];
  }

  /** An answer that is as it was keeps its element, and so stays open or folded. */
  async load() {
    const mine = (this.latest = {});
    const { earlier, ...latest } = (await get(this.path)) ?? {};
    if (mine !== this.latest) return;
    const before = this.shown;
    this.shown = (earlier ? [latest, ...earlier] : []).map((answer, place) => {
      const text = JSON.stringify([answer.name, answer.result]);
      const drawn = before.find((old) => old.text === text) ?? this.draw(answer, place === 0);
      return { ...drawn, answer, text };
    });
    const nodes = this.shown.map(({ node }) => node);
    if (nodes.length !== before.length || nodes.some((node, place) => node !== before[place].node))
      redraw(this.root, nodes);
    this.markAge();
  }

  draw(answer, open) {
    const drop = async () => {
      await call("DELETE", `${this.path}/${answer.name}`);
      await this.load();
    };
    const age = make("span.caution");
    const heading = make(
      "summary",
      make("h2", say(`job.${answer.kind}`)),
      make("span.faint", timeText(answer.asked)),
      age,
    );
    const body = make("div.stack", answerParts(answer, this.editor, drop));
    return { age, node: make("details.answer", { open }, heading, body) };
  }

  markAge() {
    const now = listed(this.editor.draft.now.cards);
    for (const { answer, age } of this.shown) {
      const reasons = [
        listed(answer.result.asked_cards) !== now && "job.outdated",
        answer.other_changed && "job.other_outdated",
      ];
      redraw(
        age,
        reasons.map((key) => key && make("span", `△ ${say(key)}`)),
      );
    }
  }
}
