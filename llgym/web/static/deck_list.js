// A deck's cards, with its counts, points and curve.
import { badge, cardDetail } from "./parts/cards.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make } from "./parts/dom.js";
import { icons, summed } from "./parts/icons.js";
import { say } from "./parts/words.js";

const KINDS = ["member", "live"];
const size = (card) => card.cost ?? card.score;
const total = (entries) => entries.reduce((sum, { copies }) => sum + copies, 0);

export const openCard = (card) => openDialog(card.number, cardDetail(card));

function entriesOf({ rows, draft, setting }, kind) {
  const entries = [...rows].map((number) => ({
    card: setting.cards.get(number),
    copies: draft.now.cards[number] ?? 0,
  }));
  return entries
    .filter(({ card }) => card?.kind === kind)
    .sort((a, b) => size(a.card) - size(b.card) || a.card.id - b.card.id);
}

/** The buttons that change a card's copies. */
export function stepper(editor, card) {
  const { draft, own, setting } = editor;
  const copies = draft.now.cards[card.number] ?? 0;
  const step = (key, sign, by, disabled) =>
    button(`${key} ${card.number}`, sign, () => editor.change(card.number, by), {
      disabled,
      "aria-label": say(`decks.${key}`, card),
    });
  if (!own) return make("span.stepper", make("b", `×${copies}`));
  return make(
    "span.stepper",
    step("remove", "−", -1, copies === 0),
    make(copies > setting.limits.copies ? "b.problem" : "b", copies),
    step("add", "+", 1, copies >= setting.limits.copies),
  );
}

function curve(members) {
  const byCost = Map.groupBy(
    members.filter(({ copies }) => copies > 0),
    ({ card }) => card.cost,
  );
  const tallest = Math.max(...[...byCost.values()].map(total));
  const column = ([cost, entries]) =>
    make(
      "li",
      make("span", total(entries)),
      make("span.bar", { style: { height: `${(36 * total(entries)) / tallest}px` } }),
      make("b", cost),
    );
  return [make("p.faint", say("decks.curve")), make("ol.curve", [...byCost].map(column))];
}

export function deckTotals(editor) {
  const { limits } = editor.setting;
  const count = (label, value, limit, wrong) =>
    make("span", `${label} `, make(wrong ? "b.problem" : "b", `${value}/${limit}`));
  const points = KINDS.flatMap((kind) => entriesOf(editor, kind)).reduce(
    (sum, { card, copies }) => sum + card.points * copies,
    0,
  );
  return [
    KINDS.map((kind) => {
      const copies = total(entriesOf(editor, kind));
      return count(say(`decks.${kind}`), copies, limits[kind], copies !== limits[kind]);
    }),
    count(say("stat.points"), points, limits.points, points > limits.points),
  ];
}

export function deckList(editor) {
  const row = ({ card, copies }) => {
    const lock = say("decks.lock", card);
    return make(
      copies > 0 ? "li.entry" : "li.entry.gone",
      make("input", {
        type: "checkbox",
        "data-key": `lock ${card.number}`,
        checked: editor.draft.now.locks.includes(card.number),
        onchange: () => editor.toggleLock(card.number),
        title: lock,
        "aria-label": lock,
      }),
      badge(card),
      make(
        "button.entry-name",
        { onclick: () => openCard(card) },
        card.name,
        make(
          "span.faint",
          card.number,
          card.points > 0 && ` · ${say("stat.points")} ${card.points}`,
        ),
      ),
      icons(card.kind === "live" ? card.needs : card.hearts),
      stepper(editor, card),
    );
  };
  const [members, lives] = KINDS.map((kind) => entriesOf(editor, kind));
  const yell = summed(
    [...members, ...lives].flatMap(({ card, copies }) => Array(copies).fill(card.yell)),
  );
  return [
    curve(members),
    make("p.fact.yells", make("span.faint", say("stat.yell")), icons(yell)),
    [members, lives].map((entries, kind) => [
      make("h3", say(`decks.${KINDS[kind]}`)),
      make("ol", entries.map(row)),
    ]),
  ];
}
