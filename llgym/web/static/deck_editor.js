// One deck: its list beside the card search and the analysis. Each change is saved at once.
import { analysisPane } from "./analysis.js";
import { CardSearch } from "./card_search.js";
import { confirmed, goTo, link, MAIN, oneAtATime } from "./controls.js";
import { deckList, deckTotals } from "./deck_list.js";
import { createDeck } from "./decks.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make, redraw } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { call, get } from "./server.js";

const FORMS = ["text", "decklist", "card-list"];

class DeckEditor {
  constructor(setting, deck, decks) {
    Object.assign(this, { setting, deck, locked: new Set(), saved: Promise.resolve() });
    this.search = deck.own && new CardSearch(this);
    this.analysis = analysisPane(this, decks);
    [this.totals, this.ways, this.tabs] = [make("div"), make("div.actions"), make("nav.tabs")];
    this.panes = {
      list: make("section.pane.list"),
      ...(deck.own && { search: make("section.pane.search", this.search.root) }),
      analysis: make("section.pane.analysis", this.analysis.root),
    };
    this.name = make("input.deck-title", {
      value: deck.name,
      maxlength: 100,
      readonly: !deck.own,
      "aria-label": say("decks.name"),
    });
    this.name.oninput = () => {
      deck.name = this.name.value;
      this.save();
    };
    this.root = make(
      "div.editor",
      make("header", this.name, this.totals, this.ways),
      this.tabs,
      Object.values(this.panes),
    );
  }

  shown() {
    this.openTab(history.state?.tab ?? "list");
    this.show();
    return this.analysis.shown();
  }

  /** With room, the list is always in view, and its tab shows the next pane. */
  openTab(chosen) {
    this.root.dataset.tab = chosen;
    history.replaceState({ tab: chosen }, ""); // for a reload, or a change of language
    const tab = (name) =>
      button(`tab ${name}`, say(`decks.${name}`), () => this.openTab(name), {
        "aria-pressed": String(name === chosen),
      });
    redraw(this.tabs, Object.keys(this.panes).map(tab));
  }

  show() {
    redraw(this.totals, deckTotals(this));
    redraw(this.ways, this.actions());
    redraw(this.panes.list, deckList(this));
    this.analysis.changed();
    if (this.search) this.search.show();
  }

  actions() {
    const { deck } = this;
    const files = FORMS.map((form) =>
      link(`/api/decks/${deck.id}/${form}`, `↓ ${say(`decks.${form}`)}`, { download: true }),
    );
    const remove = async () => {
      await this.saved;
      await this.write("DELETE", `?revision=${deck.revision}`);
      goTo("/decks");
    };
    return [
      button("play", say("decks.play"), () => goTo(`/home/${deck.id}`), {
        ...MAIN,
        disabled: Boolean(deck.problems),
      }),
      button(
        "copy",
        say(deck.own ? "decks.duplicate" : "decks.copy"),
        oneAtATime(() => createDeck(say("decks.copy_of", deck), deck.cards)),
      ),
      button("export", say("decks.export"), () =>
        openDialog(say("decks.export"), make("div.actions", files)),
      ),
      deck.own &&
        button("delete", say("page.delete"), () =>
          confirmed(say("page.sure", deck), say("page.delete"), remove),
        ),
    ];
  }

  change = (number, by) => {
    const { cards } = this.deck;
    cards[number] = (cards[number] ?? 0) + by;
    if (cards[number] <= 0) delete cards[number];
    this.show();
    this.save();
  };

  /** Saves go one after another, and each sends the deck as it then is. */
  save() {
    const { deck } = this;
    const saving = this.saved.then(async () => {
      const { name, cards, revision } = deck;
      const stored = await this.write("PUT", "", { name, cards, revision });
      const { points, problems } = stored;
      deck.revision = stored.revision;
      if (points === deck.points && problems === deck.problems) return;
      Object.assign(deck, { points, problems });
      this.show();
    });
    this.saved = saving.catch(() => {});
    return saving.then(); // a failure still reaches the page's notice
  }

  /** If another tab has changed the deck, this one takes up that list. */
  async write(method, query, body) {
    const path = `/decks/${this.deck.id}`;
    try {
      return await call(method, path + query, body);
    } catch (error) {
      if (error.status === 404) throw new Error(say("decks.deleted"));
      if (error.status === 409) {
        this.name.value = Object.assign(this.deck, await get(path)).name;
        this.show();
      }
      throw error;
    }
  }
}

export async function deckEditor(setting, id) {
  return new DeckEditor(setting, ...(await Promise.all([get(`/decks/${id}`), get("/decks")])));
}
