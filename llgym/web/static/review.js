// A game that is over: the replay's viewer, with a review and a way to play on.
import {
  agentSelect,
  form,
  goTo,
  labelled,
  link,
  MAIN,
  remembered,
  select,
  submitButton,
} from "./controls.js";
import { JobBar } from "./job.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make, redraw } from "./parts/dom.js";
import { Viewer } from "./parts/viewer.js";
import { resultText, say, titleText } from "./parts/words.js";
import { get, post } from "./server.js";

// It gives a graph within seconds, which stands until the full review is done.
const FIRST_LOOK = { agent: "champion", rollouts: 128 };
const isRough = (review) => !review || review.stopped || review.agent === FIRST_LOOK.agent;

function openPlayOn(setting, id, viewer) {
  const { names } = viewer.replay;
  const last = remembered("new_game");
  const begin = async ({ you, ...agents }) => {
    const game = await post(`/games/${id}/play-on`, {
      frame: viewer.at,
      you: Number(you),
      ...agents,
    });
    goTo(`/play/${game.id}`);
  };
  const fields = make(
    "div.fields",
    labelled(
      say("review.play_as"),
      select(
        "you",
        names.map((name, seat) => [seat, name]),
        viewer.game.near,
      ),
    ),
    labelled(say("home.opponent"), agentSelect("opponent", setting.agents, last.opponent)),
    labelled(say("home.adviser"), agentSelect("adviser", setting.agents, last.adviser)),
  );
  openDialog(
    say("review.play_on_title"),
    form("stack", begin, fields, make("div.actions", submitButton(say("home.start")))),
  );
}

function saveLinks(id) {
  return ["file", "page"].map((form) =>
    link(`/api/games/${id}/${form}`, `↓ ${say(`review.${form}`)}`, { download: true }),
  );
}

export async function reviewScreen(setting, id, frame = 1) {
  const replay = await get(`/games/${id}/replay`);
  for (const card of replay.cards) {
    const { text, picture } = setting.cards.get(card.number) ?? {};
    Object.assign(card, { text, picture });
  }
  const playOn = (viewer) => {
    const over =
      replay.end.ending === "played" &&
      !replay.frames.slice(viewer.at).some(({ decision }) => decision);
    return button("play on", say("review.play_on"), () => openPlayOn(setting, id, viewer), {
      ...MAIN,
      disabled: over,
    });
  };
  const viewer = new Viewer(replay, {
    address: (number) => `#/review/${id}/${number}`,
    near: replay.you,
    reviewed: true,
    extras: playOn,
  });
  const ways = make("div.actions");
  const begin = async (how) => bar.watch(await post(`/games/${id}/review`, how));
  const offer = (again) =>
    redraw(ways, again && button("review", say("review.again"), () => begin()), saveLinks(id));
  const changed = async ({ running, result }) => {
    // After a restart only the stored review tells how far the job came.
    const review = running ? null : (result ?? (await get(`/games/${id}/replay`)).review);
    if (review) viewer.setReview(review);
    offer(!running && isRough(review));
    if (result?.agent === FIRST_LOOK.agent && !result.stopped) return begin();
  };
  const bar = new JobBar(id, changed, (kind, request) => begin(request));
  viewer.table.dock.prepend(bar.root);
  viewer.table.parts.mistakes.append(ways);
  const shown = async () => {
    if (replay.review) viewer.setReview(replay.review);
    viewer.show(frame - 1);
    offer(isRough(replay.review));
    if (!(await bar.resume()) && !replay.review) await begin(FIRST_LOOK);
  };
  const title = `${resultText(replay.end, replay.names)} | ${titleText(replay)}`;
  return { root: viewer.root, title, shown, onKey: (event) => viewer.onKey(event) };
}
