// Watches the job of a game or a deck, for as long as its bar is on the page.
import { MAIN, oneAtATime } from "./controls.js";
import { closeButton } from "./parts/dialogs.js";
import { button, make, percent, redraw } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { get, isPassing, post } from "./server.js";

const POLLING = 500;

export class JobBar {
  /**
   * `changed(job)` hears of a job when it is first seen, and when it ends.
   * `begin(kind, request)` runs one again that the server was stopped in.
   */
  constructor(subject, changed, begin) {
    Object.assign(this, { path: `/jobs/${subject}`, changed, begin, root: make("div.job") });
  }

  /** Takes up the subject's job if it has one, and says whether it has. */
  async resume() {
    const job = await get(this.path);
    if (job) this.watch(job);
    return Boolean(job);
  }

  async watch(first) {
    const mine = (this.latest = {});
    const stop = button("stop", say("job.stop"), () => post(`${this.path}/stop`));
    let [job, lost] = [first, false];
    this.draw(job, stop);
    if (job.running) this.changed(job);
    while (job?.running) {
      this.showShare(job, lost ? "job.reconnecting" : job.stopping && "job.stopping");
      await new Promise((resolve) => setTimeout(resolve, POLLING));
      if (!this.root.isConnected || mine !== this.latest) return;
      try {
        [job, lost] = [await get(this.path), false];
      } catch (error) {
        lost = true;
        if (!isPassing(error)) job = { error: error.message };
      }
    }
    this.showEnd(job ?? {});
    this.changed(job ?? {});
  }

  draw({ kind }, ...buttons) {
    this.bar = make("progress", { "aria-label": say(`job.${kind}`) });
    this.share = make("span.share");
    redraw(this.root, make("b", say(`job.${kind}`)), this.bar, this.share, buttons);
  }

  showShare({ share }, state) {
    this.bar.value = share;
    this.share.textContent = say(state || "job.share", { share: percent(share) });
  }

  showEnd(job) {
    const dismiss = closeButton(async () => {
      await post(`${this.path}/stop`);
      redraw(this.root);
    });
    if (!job.interrupted)
      return redraw(this.root, job.error && [make("p.problem", job.error), dismiss]);
    const again = oneAtATime(() => this.begin(job.kind, job.request));
    this.draw(job, button("again", say("job.again"), again, MAIN), dismiss);
    this.showShare(job, "job.interrupted");
  }
}
