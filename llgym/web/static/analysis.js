// Asks for a deck's report, a comparison or an improvement.
import { Answers } from "./answers.js";
import { deckChoices, form, labelled, remembering, select, submitButton } from "./controls.js";
import { JobBar } from "./job.js";
import { make } from "./parts/dom.js";
import { isNarrow } from "./parts/table.js";
import { say } from "./parts/words.js";
import { post } from "./server.js";

const numberField = (name, value, max) =>
  labelled(
    say(`job.${name}`),
    make("input", { type: "number", name, value, min: 1, max, required: true }),
  );

export class AnalysisPane {
  constructor(editor, decks) {
    const { id, setting } = editor;
    Object.assign(this, { editor, answers: new Answers(editor) });
    this.bar = new JobBar(id, (job) => this.changed(job), this.ask);
    const others = select("other", deckChoices(decks, setting), id === "muse" ? "aqours" : "muse");
    this.questions = make(
      "div.asks",
      this.question("report"),
      this.question("compare", labelled(say("job.other"), others)),
      this.question("improve", numberField("minutes", 2, 60), numberField("max_swaps", 8, 60)),
    );
    this.root = make("div.stack", this.questions, this.bar.root, this.answers.root);
  }

  question(kind, ...fields) {
    const node = form(
      `ask.${kind}`,
      (values) => this.ask(kind, values),
      make("div", make("h3", say(`job.${kind}`)), make("p.lead", say(`job.${kind}_help`))),
      make("div.actions", fields, submitButton(say("job.run"))),
    );
    return remembering(node, `${kind}.${this.editor.id}`);
  }

  ask = async (kind, values) => {
    const { id, draft } = this.editor;
    await draft.saved();
    const improving = {
      minutes: Number(values.minutes),
      max_swaps: Number(values.max_swaps),
      lock: draft.now.locks.filter((number) => number in draft.now.cards),
    };
    this.bar.watch(await post(`/decks/${id}/${kind}`, kind === "improve" ? improving : values));
    if (isNarrow()) this.bar.root.scrollIntoView();
  };

  changed({ running }) {
    for (const ask of this.questions.querySelectorAll("button")) ask.disabled = Boolean(running);
    return this.answers.load();
  }

  async shown() {
    if (!(await this.bar.resume())) await this.answers.load();
  }
}
