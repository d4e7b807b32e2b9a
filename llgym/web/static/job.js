// Watches the job of a game or a deck, for as long as its bar is on the page.
import { button, make, percent, redraw } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { get, post } from "./server.js";

const POLLING = 500;

export class JobBar {
  /** `changed(job)` hears of a job when it is first seen, and when it ends. */
  constructor(subject, changed) {
    Object.assign(this, { subject, changed, root: make("div.job") });
  }

  /** Takes up the subject's job if it has one, and says whether it has. */
  async resume() {
    const job = await get(`/jobs/${this.subject}`);
    if (job) this.watch(job);
    return Boolean(job);
  }

  async watch(first) {
    const mine = (this.latest = {});
    const stop = () => post(`/jobs/${this.subject}/stop`);
    const [bar, share] = [
      make("progress", { "aria-label": say(`job.${first.kind}`) }),
      make("span.share"),
    ];
    const stopButton = button("stop", say("job.stop"), stop);
    let job = first;
    redraw(this.root, make("b", say(`job.${job.kind}`)), bar, share, stopButton);
    if (job.running) this.changed(job);
    while (job?.running) {
      bar.value = job.share;
      share.textContent = job.stopping ? say("job.stopping") : percent(job.share);
      await new Promise((resolve) => setTimeout(resolve, POLLING));
      if (!this.root.isConnected || mine !== this.latest) return;
      job = await get(`/jobs/${this.subject}`);
    }
    redraw(this.root, job?.error && make("p.problem", job.error));
    this.changed(job ?? {});
  }
}
