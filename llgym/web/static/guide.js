// The guided first game: a few sentences the first time that each thing happens.
import { goTo, MAIN, remember, remembered } from "./controls.js";
import { button, make } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { post } from "./server.js";

// The deal gives cheap members and easy lives.
const GAME = {
  deck: "muse",
  opponent_deck: "aqours",
  opponent: "heuristic",
  first: "you",
  seed: 19,
};
const asked = ({ decision }) => decision?.question ?? {};
const told = ({ account }, ...kinds) => account.some(({ kind }) => kinds.includes(kind));
// When each lesson is due, given the game as far as it has been shown.
const LESSONS = {
  welcome: () => true,
  mulligan: (state) => asked(state).purpose === "mulligan",
  performance: (state) => told(state, "success", "failure"),
  verdict: (state) => told(state, "round"),
  main: (state) => asked(state).kind === "main",
  baton_touch: ({ decision }) => decision?.options.some((option) => option.baton_touch),
  live_set: (state) => asked(state).purpose === "set",
  ability: (state) => asked(state).script,
  farewell: (state) => asked(state).kind === "main" && state.board.turn >= 3,
};

export async function beginGuidedGame() {
  const { id } = await post("/games", GAME);
  remember("guide", { game: id, seen: [] });
  goTo(`/play/${id}`);
}

export class Guide {
  constructor(game) {
    const stored = remembered("guide");
    Object.assign(this, { game, seen: stored.game === game ? stored.seen : ["farewell"] });
  }

  get active() {
    return !this.seen.includes("farewell");
  }

  due(state) {
    const isDue = (name) => !this.seen.includes(name) && LESSONS[name](state);
    return this.active && Object.keys(LESSONS).find(isDue);
  }

  /** `goOn` is called once it has been read. */
  lesson(name, goOn) {
    const read = (lesson) => (event) => {
      if (event.detail > 1) return;
      this.seen.push(lesson);
      remember("guide", { game: this.game, seen: this.seen });
      goOn(event.detail === 0);
    };
    return make(
      "div.lesson",
      { "data-lesson": name },
      make("p", say(`guide.${name}`)),
      make(
        "div.actions",
        button("got it", say("guide.next"), read(name), MAIN),
        name !== "farewell" && button("end guide", say("guide.end"), read("farewell")),
      ),
    );
  }
}
