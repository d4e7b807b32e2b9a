// How a round or the game came out, and why.
import { make } from "./dom.js";

const lastOf = (lines, wanted) => lines.findLast(({ kind }) => kind === wanted);

/** The last round among these lines of the account, coloured as it went for the `near` player. */
export function roundResult(lines, near) {
  const line = lastOf(lines, "round");
  const went = line?.form === "plain" ? "even" : line?.player === near ? "won" : "lost";
  return line && make(`p.round.${went}`, line.text);
}

/** To lie over the middle of the board. */
export function gameResult(headline, lines) {
  const reason = lastOf(lines, "end");
  return make("div.banner", make("strong.result", headline), reason && make("p", reason.text));
}
