// A deck as it is being edited: its undo history, and saving it until that has worked.
import { forget, notify, remember, remembered, rememberedUnder } from "./controls.js";
import { say } from "./parts/words.js";
import { call, get, isPassing, RETRY_PAUSE } from "./server.js";

export const listed = (cards) => String(Object.entries(cards).sort());
const sameList = (a, b) => a.name === b.name && listed(a.cards) === listed(b.cards);
const sameLocks = (a, b) => String(a.locks) === String(b.locks);
const editable = ({ name, cards, locks }) => ({ name, cards, locks });

// They outlive the editor, so that leaving it ends neither the saving nor the history.
const drafts = new Map();

class Draft {
  /** `stored` is the deck as the server has it, and `now` is what the user sees. */
  constructor(stored) {
    Object.assign(this, { stored, now: editable(stored), past: [], future: [], sent: [] });
    Object.assign(this, { path: `/decks/${stored.id}`, key: `unsaved.${stored.id}` });
    const left = remembered(this.key);
    if (!left.now) return;
    this.past.push(this.now);
    this.now = left.now;
    this.stored = left.stored;
    this.sent = left.sent;
  }

  get unsaved() {
    return !sameList(this.now, this.stored) || !sameLocks(this.now, this.stored);
  }

  /** Edits of one `run`, such as the letters of a name, are undone together. */
  edit(changes, run) {
    if (!run || run !== this.run) this.past.push(this.now);
    this.future = [];
    this.become({ ...this.now, ...changes }, run);
  }

  undo = () => this.step(this.past, this.future);
  redo = () => this.step(this.future, this.past);

  step(from, to) {
    if (from.length === 0) return;
    to.push(this.now);
    this.become(from.pop());
  }

  become(now, run) {
    Object.assign(this, { now, run });
    this.keepInBrowser();
    this.onEdit?.();
    this.save();
  }

  /** What the server may lack survives a reload here. */
  keepInBrowser() {
    const { now, stored, sent } = this;
    if (this.unsaved || sent.length > 0) remember(this.key, { now, stored, sent });
    else forget(this.key);
  }

  /** One save runs at a time, and goes on until the server has the latest edit. */
  save() {
    clearTimeout(this.retry);
    this.saving ??= this.sendAll()
      .then(() => (this.failure = null))
      .catch((error) => this.failed(error))
      .finally(() => {
        this.saving = null;
        this.keepInBrowser();
        this.onSave?.();
      });
    return this.saving;
  }

  /** For whatever uses the server's copy. */
  async saved() {
    await this.save();
    if (this.failure) throw new Error(this.failure);
  }

  async sendAll() {
    while (this.unsaved || this.sent.length > 0) {
      const { now } = this;
      if (!sameLocks(now, this.stored)) {
        await call("PUT", `${this.path}/locks`, { locks: now.locks });
        this.stored.locks = now.locks;
      } else await this.sendList(now);
    }
  }

  async sendList(list) {
    const { name, cards } = list;
    // A list may be stored though its answer never comes.
    if (!this.sent.some((earlier) => sameList(earlier, list))) this.sent.push(list);
    this.keepInBrowser();
    try {
      const { revision, locks } = this.stored;
      // Neither a tidied name nor another tab's locks may look like a change to be sent.
      this.stored = { ...(await call("PUT", this.path, { name, cards, revision })), name, locks };
    } catch (error) {
      if (error.status !== 409) throw error;
      const stored = await get(this.path);
      if (this.sent.some((earlier) => sameList(earlier, stored))) this.stored = stored;
      else this.giveWayTo(stored, error.message);
    }
    this.sent = [];
  }

  /** Takes up what another tab has stored. This tab's list is one undo away. */
  giveWayTo(stored, notice) {
    if (!sameList(stored, this.now)) this.past.push(this.now);
    Object.assign(this, { stored, now: editable(stored), run: null });
    this.onEdit?.();
    if (notice) notify(notice);
  }

  failed(error) {
    this.failure = error.status === 404 ? say("decks.deleted") : error.message;
    if (isPassing(error)) this.retry = setTimeout(() => this.save(), RETRY_PAUSE);
    else notify(this.failure);
  }

  async remove() {
    await this.save();
    try {
      await call("DELETE", `${this.path}?revision=${this.stored.revision}`);
    } catch (error) {
      if (error.status === 409) this.giveWayTo(await get(this.path));
      if (error.status !== 404) throw error;
    }
    clearTimeout(this.retry);
    forget(this.key);
  }
}

export async function openDraft(id) {
  await drafts.get(id)?.saving;
  const stored = await get(`/decks/${id}`);
  if (!drafts.has(id)) drafts.set(id, new Draft(stored));
  const draft = drafts.get(id);
  draft.onEdit = draft.onSave = null;
  if (!draft.unsaved && draft.sent.length === 0) draft.giveWayTo(stored);
  return draft;
}

/** Sends the edits that a closed or reloaded page could not. */
export async function saveLeftDrafts() {
  for (const id of rememberedUnder("unsaved.")) {
    try {
      await (await openDraft(id)).save();
    } catch (error) {
      if (error.status === 404) forget(`unsaved.${id}`);
    }
  }
}
