// A deck's cards, with its counts, points and curve.
import { legality } from "./decks.js";
import { badge, cardDetail } from "./parts/cards.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make } from "./parts/dom.js";
import { icons, summed } from "./parts/icons.js";
import { say } from "./parts/words.js";

const KINDS = ["member", "live"];
const size = (card) => card.cost ?? card.score;
const total = (entries) => entries.reduce((sum, { copies }) => sum + copies, 0);

export const openCard = (card) => openDialog(card.number, cardDetail(card));

function entriesOf(deck, cards, kind) {
  const entries = Object.entries(deck.cards).map(([number, copies]) => ({
    card: cards.get(number),
    copies,
  }));
  return entries
    .filter(({ card }) => card?.kind === kind)
    .sort((a, b) => size(a.card) - size(b.card) || a.card.id - b.card.id);
}

/** The buttons that change a card's copies. `editor` has the `deck`, its `setting`, and `change`. */
export function stepper({ deck, setting, change }, card) {
  const copies = deck.cards[card.number] ?? 0;
  const step = (key, sign, by, disabled) =>
    button(`${key} ${card.number}`, sign, () => change(card.number, by), {
      disabled,
      "aria-label": say(`decks.${key}`, card),
    });
  if (!deck.own) return make("span.stepper", make("b", `×${copies}`));
  return make(
    "span.stepper",
    step("remove", "−", -1, copies === 0),
    make("b", copies),
    step("add", "+", 1, copies >= setting.limits.copies),
  );
}

function curve(members) {
  const byCost = Map.groupBy(members, ({ card }) => card.cost);
  const tallest = Math.max(...[...byCost.values()].map(total));
  const column = ([cost, entries]) =>
    make(
      "li",
      make("span", total(entries)),
      make("span.bar", { style: { height: `${(36 * total(entries)) / tallest}px` } }),
      make("b", cost),
    );
  return (
    members.length > 0 && [
      make("p.faint", say("decks.curve")),
      make("ol.curve", [...byCost].map(column)),
    ]
  );
}

export function deckTotals({ deck, setting: { cards, limits } }) {
  const count = (label, value, limit) => make("span", `${label} `, make("b", `${value}/${limit}`));
  return make(
    "p.facts",
    legality(deck, limits),
    KINDS.map((kind) =>
      count(say(`decks.${kind}`), total(entriesOf(deck, cards, kind)), limits[kind]),
    ),
    count(say("stat.points"), deck.points, limits.points),
  );
}

export function deckList(editor) {
  const { deck, setting, locked } = editor;
  const row = ({ card }) => {
    const toggle = () => locked.delete(card.number) || locked.add(card.number);
    const lock = say("decks.lock", card);
    return make(
      "li.entry",
      make("input", {
        type: "checkbox",
        "data-key": `lock ${card.number}`,
        checked: locked.has(card.number),
        onchange: toggle,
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
  const [members, lives] = KINDS.map((kind) => entriesOf(deck, setting.cards, kind));
  const yell = summed(
    [...members, ...lives].flatMap(({ card, copies }) => Array(copies).fill(card.yell)),
  );
  return [
    deck.problems && Object.keys(deck.cards).length > 0 && make("p.problem", deck.problems),
    curve(members),
    Object.keys(yell).length > 0 &&
      make("p.fact", make("span.faint", say("stat.yell")), icons(yell)),
    [members, lives].map((entries, kind) => [
      make("h3", say(`decks.${KINDS[kind]}`)),
      make("ol", entries.map(row)),
    ]),
  ];
}
