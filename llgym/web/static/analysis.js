// Asks for a deck's report, a comparison or an improvement, and shows the answer.
import { deckChoices, form, labelled, MAIN, oneAtATime, select, submitButton } from "./controls.js";
import { openCard } from "./deck_list.js";
import { createDeck } from "./decks.js";
import { JobBar } from "./job.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { isNarrow } from "./parts/table.js";
import { say } from "./parts/words.js";
import { get, post } from "./server.js";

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
    const value = row[key];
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

function answerParts({ kind, result }, { deck, setting }) {
  const tables = Object.values(result.tables);
  const noisy = tables.some(({ rows }) =>
    rows.some((row) => Object.values(row).some((value) => value?.clear === false)),
  );
  const keep = oneAtATime(() => createDeck(say("job.improved", deck), result.better_cards));
  const [finding, ...method] = result.summary;
  return [
    make("h2", say(`job.${kind}`)),
    make("p.finding", finding),
    make("p.lead", method.join(" "), noisy && ` ${say("job.noise")}`),
    result.better_cards && make("div.actions", button("keep", say("job.keep"), keep, MAIN)),
    tables.map((table) => answerTable(table, setting.cards)),
  ];
}

const listed = (cards) => String(Object.entries(cards).sort());

export function analysisPane(editor, decks) {
  const { id } = editor.deck;
  const answer = make("div.stack.answer");
  const outdated = make("p.caution", `△ ${say("job.outdated")}`);
  let asked = null;
  const markAge = () => (outdated.hidden = listed(asked ?? {}) === listed(editor.deck.cards));
  const showAnswer = (job) => {
    asked = job?.result?.asked_cards;
    redraw(answer, job?.result && [outdated, answerParts(job, editor)]);
    markAge();
  };
  const bar = new JobBar(id, (job) => {
    for (const ask of questions.querySelectorAll("button")) ask.disabled = Boolean(job.running);
    showAnswer(job);
    if (isNarrow()) (job.result ? answer : bar.root).scrollIntoView();
  });
  const question = (kind, request, ...fields) => {
    const ask = async (values) => {
      await editor.saved;
      bar.watch(await post(`/decks/${id}/${kind}`, request(values)));
    };
    return form(
      `ask.${kind}`,
      ask,
      make("div", make("h3", say(`job.${kind}`)), make("p.lead", say(`job.${kind}_help`))),
      make("div.actions", fields, submitButton(say("job.run"))),
    );
  };
  const number = (name, value, max) =>
    labelled(
      say(`job.${name}`),
      make("input", { type: "number", name, value, min: 1, max, required: true }),
    );
  const improving = ({ minutes, max_swaps }) => {
    const lock = [...editor.locked].filter((card) => card in editor.deck.cards);
    return { minutes: Number(minutes), max_swaps: Number(max_swaps), lock };
  };
  const questions = make(
    "div.asks",
    question("report", () => ({})),
    question(
      "compare",
      (values) => values,
      labelled(
        say("job.other"),
        select("other", deckChoices(decks, editor.setting), id === "muse" ? "aqours" : "muse"),
      ),
    ),
    question("improve", improving, number("minutes", 2, 60), number("max_swaps", 8, 60)),
  );
  const shown = async () => (await bar.resume()) || showAnswer(await get(`/answers/${id}`));
  return { root: make("div.stack", questions, bar.root, answer), shown, changed: markAge };
}
