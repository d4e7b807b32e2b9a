// Finds cards to add to a deck.
import { remembering, select } from "./controls.js";
import { openCard, stepper } from "./deck_list.js";
import { cardTile } from "./parts/cards.js";
import { button, make, redraw } from "./parts/dom.js";
import { HEARTS } from "./parts/icons.js";
import { say } from "./parts/words.js";
import { get } from "./server.js";

const PAGE = 48;
const TYPING_PAUSE = 150;

function filterChoices({ cards, filters }) {
  const values = (of) => {
    const found = [...new Set([...cards.values()].map(of))].filter((value) => value != null);
    return found.sort((a, b) => a - b).map((value) => [value, String(value)]);
  };
  return {
    kind: ["member", "live"].map((kind) => [kind, say(`decks.${kind}`)]),
    group: Object.entries(filters.group),
    unit: Object.entries(filters.unit),
    cost: values((card) => card.cost),
    score: values((card) => card.score),
    hearts: HEARTS.slice(0, HEARTS.indexOf("wild")).map((colour) => [
      colour,
      say(`icon.${colour}`),
    ]),
    timing: Object.entries(filters.timing),
    effect: Object.entries(filters.effect),
  };
}

export class CardSearch {
  constructor(editor) {
    Object.assign(this, {
      editor,
      found: [...editor.setting.cards.keys()],
      count: PAGE,
      results: make("div.stack"),
    });
    const filters = Object.entries(filterChoices(editor.setting)).map(([name, choices]) =>
      select(name, [["", say(`search.${name}`)], ...choices], "", {
        "aria-label": say(`search.${name}`),
      }),
    );
    const text = make("input", {
      type: "search",
      name: "text",
      placeholder: say("search.text"),
      "aria-label": say("search.text"),
    });
    this.form = make(
      "form.filters",
      { onsubmit: (event) => event.preventDefault() },
      text,
      filters,
    );
    this.form.oninput = () => {
      clearTimeout(this.pending);
      this.pending = setTimeout(() => this.search(), TYPING_PAUSE);
    };
    this.root = make("div.stack", remembering(this.form, `search.${editor.id}`), this.results);
    if ([...new FormData(this.form).values()].some(Boolean)) this.search();
  }

  async search() {
    const query = (this.query = new URLSearchParams(new FormData(this.form)));
    const found = await get(`/cards/search?${query}`);
    if (query !== this.query) return;
    Object.assign(this, { found, count: PAGE });
    this.show();
  }

  show() {
    const { editor, found, count } = this;
    const items = found.slice(0, count).map((number) => {
      const card = editor.setting.cards.get(number);
      return make(
        "li",
        Object.assign(cardTile(card), { onclick: () => openCard(card) }),
        stepper(editor, card),
      );
    });
    const more = () => {
      this.count += PAGE;
      this.show();
    };
    const total = make("p.faint", { role: "status" }, say("search.found", { count: found.length }));
    redraw(
      this.results,
      total,
      make("ol.found", items),
      count < found.length && button("more", say("search.more"), more),
    );
  }
}
