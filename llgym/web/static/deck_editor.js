// One deck: its list beside the card search and the analysis. No edit changes the layout.
import { AnalysisPane } from "./analysis.js";
import { CardSearch } from "./card_search.js";
import { confirmed, goTo, link, MAIN, oneAtATime } from "./controls.js";
import { deckList, deckTotals } from "./deck_list.js";
import { createDeck, legality } from "./decks.js";
import { openDraft } from "./draft.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make, redraw } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { get } from "./server.js";

const FORMS = ["text", "decklist", "card-list"];

class DeckEditor {
  constructor(setting, draft, decks) {
    const { id, own } = draft.stored;
    // A card keeps its row when its last copy goes, or the next row would slide under the pointer.
    Object.assign(this, { setting, draft, id, own, rows: new Set() });
    this.search = own && new CardSearch(this);
    this.analysis = new AnalysisPane(this, decks);
    [this.totals, this.tabs] = [make("p.deck-totals"), make("nav.tabs")];
    this.standing = button("standing", "", () => this.explain(), { "aria-live": "polite" });
    this.panes = {
      list: make("section.pane.list"),
      ...(own && { search: make("section.pane.search", this.search.root) }),
      analysis: make("section.pane.analysis", this.analysis.root),
    };
    this.name = make("input.deck-title", {
      maxlength: 100,
      readonly: !own,
      "aria-label": say("decks.name"),
      oninput: () => draft.edit({ name: this.name.value }, "name"),
    });
    const step = (key, sign) =>
      button(key, sign, draft[key], {
        title: say(`decks.${key}`),
        "aria-label": say(`decks.${key}`),
      });
    [this.undo, this.redo] = [step("undo", "↶"), step("redo", "↷")];
    this.play = button(
      "play",
      say("decks.play"),
      this.onceSaved(() => goTo(`/home/${id}`)),
      MAIN,
    );
    const header = make(
      "header",
      make("div.naming", this.name, this.undo, this.redo),
      make("div.status", this.totals, this.standing),
      make("div.actions", this.play, this.actions()),
    );
    this.root = make("div.editor", header, this.tabs, Object.values(this.panes));
  }

  get title() {
    return this.own ? undefined : this.draft.stored.title;
  }

  get deckName() {
    return this.title ?? this.draft.now.name;
  }

  shown() {
    this.draft.onEdit = () => this.show();
    this.draft.onSave = () => this.showStanding();
    this.openTab(history.state?.tab ?? "list");
    this.show();
    this.draft.save();
    return this.analysis.shown();
  }

  returned() {
    return this.analysis.answers.load();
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
    const { now, past, future } = this.draft;
    for (const number of Object.keys(now.cards)) this.rows.add(number);
    if (this.name.value !== this.deckName) this.name.value = this.deckName;
    this.undo.disabled = past.length === 0;
    this.redo.disabled = future.length === 0;
    redraw(this.totals, deckTotals(this));
    redraw(this.panes.list, deckList(this));
    this.showStanding();
    this.analysis.answers.markAge();
    if (this.search) this.search.show();
  }

  /** The verdict is the server's, so it is only shown for a list that the server has. */
  showStanding() {
    const { stored, unsaved, failure } = this.draft;
    this.play.disabled = unsaved || Boolean(stored.problems);
    const saved = [
      legality(stored, this.setting.limits),
      this.own && make("span.faint", say("decks.saved")),
    ];
    redraw(
      this.standing,
      failure
        ? make("b.problem.unsaved", `⚠ ${say("decks.unsaved")}`)
        : unsaved
          ? make("span.faint", say("decks.saving"))
          : saved,
    );
  }

  async explain() {
    await this.draft.save();
    const { stored, failure } = this.draft;
    const verdict = legality(stored, this.setting.limits).textContent;
    if (failure) openDialog(say("decks.unsaved"), make("p", failure), make("p", say("decks.held")));
    else
      openDialog(
        verdict,
        make("p.reasons", stored.problems ?? say("decks.rules", this.setting.limits)),
      );
  }

  onceSaved(act) {
    return async () => {
      await this.draft.saved();
      act();
    };
  }

  actions() {
    const { draft, id, own } = this;
    const files = FORMS.map((form) =>
      link(`/api/decks/${id}/${form}`, `↓ ${say(`decks.${form}`)}`, { download: true }),
    );
    const copy = () =>
      createDeck({ ...draft.now, name: say("decks.copy_of", { name: this.deckName }) });
    const remove = async () => {
      await draft.remove();
      goTo("/decks");
    };
    return [
      button("copy", say(own ? "decks.duplicate" : "decks.copy"), oneAtATime(copy)),
      button(
        "export",
        say("decks.export"),
        this.onceSaved(() => openDialog(say("decks.export"), make("div.actions", files))),
      ),
      own &&
        button("delete", say("page.delete"), () =>
          confirmed(say("page.sure", draft.now), say("page.delete"), remove),
        ),
    ];
  }

  change(number, by) {
    const cards = { ...this.draft.now.cards };
    cards[number] = (cards[number] ?? 0) + by;
    if (cards[number] <= 0) delete cards[number];
    this.draft.edit({ cards });
  }

  toggleLock(number) {
    const { locks } = this.draft.now;
    const others = locks.filter((locked) => locked !== number);
    this.draft.edit({ locks: locks.includes(number) ? others : [...locks, number] });
  }

  onKey(event) {
    const typing = event.target.closest("dialog, input:not([type=checkbox], .deck-title)");
    const key = event.key?.toLowerCase();
    if (typing || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.draft.redo();
    else this.draft.undo();
  }
}

export async function deckEditor(setting, id) {
  return new DeckEditor(setting, ...(await Promise.all([openDraft(id), get("/decks")])));
}
