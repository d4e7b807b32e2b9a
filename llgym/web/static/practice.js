// A note that the champion is practising for a game, for as long as it is.
import { make, percent } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { get } from "./server.js";

const POLL_PAUSE = 2000;

/** It follows the practice while `isOpen()`. */
export function practiceNote(game, isOpen) {
  const note = make("span.practising", { title: say("play.practising_help") });
  const poll = async () => {
    const share = await get(`/games/${game}/practice`).catch(() => null);
    note.textContent = share == null ? "" : say("play.practising", { share: percent(share) });
    if (share != null) setTimeout(() => isOpen() && poll(), POLL_PAUSE);
  };
  poll();
  return note;
}
