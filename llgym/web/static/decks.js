// The list of decks, and importing one.
import {
  fileButton,
  form,
  goTo,
  groupsOf,
  MAIN,
  oneAtATime,
  shippedKinds,
  submitButton,
  timeText,
} from "./controls.js";
import { groupColour } from "./parts/cards.js";
import { openDialog } from "./parts/dialogs.js";
import { button, make } from "./parts/dom.js";
import { say } from "./parts/words.js";
import { call, get, post, upload } from "./server.js";

export async function createDeck({ name, cards = {}, locks = [] }) {
  const { id } = await post("/decks", { name: name.slice(0, 100), cards });
  if (locks.length > 0) await call("PUT", `/decks/${id}/locks`, { locks });
  goTo(`/deck/${id}`);
}

export function openImport(setting, imported) {
  const send = async (file) => {
    const decks = await upload("/deck-files", file, setting.limits.upload);
    const doubts = decks.flatMap((deck) => deck.doubts);
    if (doubts.length === 0) return imported(decks);
    dialog.close();
    const seen = button("agree", say("decks.go_on"), () => told.close(), MAIN);
    const lines = make("p.problem", doubts.join("\n"));
    const told = openDialog(
      say("decks.import"),
      make("p", say("decks.doubts")),
      lines,
      make("div.actions", seen),
    );
    told.addEventListener("close", () => imported(decks));
  };
  const pasted = ({ list }) => send(new File([list], say("decks.pasted")));
  const box = make("textarea", {
    name: "list",
    rows: 9,
    required: true,
    placeholder: "4 x PL!-sd1-001",
    "aria-label": say("decks.pasted"),
  });
  const ways = make(
    "div.actions",
    submitButton(say("decks.import_pasted")),
    fileButton(say("decks.import_file"), send),
  );
  const dialog = openDialog(
    say("decks.import"),
    form("stack", pasted, make("p.lead", say("decks.import_help")), box, ways),
  );
}

export function legality({ problems, points }, limits) {
  if (problems) return make("b.problem", `✗ ${say("decks.illegal")}`);
  return points > limits.points
    ? make("b.caution", `△ ${say("decks.over_points")}`)
    : make("b.fine", `✓ ${say("decks.legal")}`);
}

function deckBox(deck, setting) {
  const { cards, limits } = setting;
  const entries = Object.entries(deck.cards).filter(([number]) => cards.has(number));
  const groups = groupsOf(deck, setting);
  const lives = entries
    .filter(([number]) => cards.get(number).kind === "live")
    .sort((a, b) => b[1] - a[1]);
  return make(
    "a.deck-box",
    { href: `#/deck/${deck.id}` },
    make(
      "span.band",
      groups.map(({ group, copies }) =>
        make("span", { style: { background: groupColour(group), flex: copies } }),
      ),
    ),
    make("h3", deck.title || say("decks.untitled")),
    make("p.faint", groups.map(({ name }) => name).join(" · ")),
    make(
      "p.faint",
      lives
        .slice(0, 3)
        .map(([number]) => cards.get(number).name)
        .join(" / "),
    ),
    make("p", legality(deck, limits)),
    deck.own && make("p.faint", say("decks.edited", { time: timeText(deck.edited, "medium") })),
  );
}

export async function decksScreen(setting) {
  const decks = await get("/decks");
  const boxes = (list) =>
    make(
      "div.deck-boxes",
      list.map((deck) => deckBox(deck, setting)),
    );
  const ways = make(
    "div.actions",
    button(
      "new",
      say("decks.new"),
      oneAtATime(() => createDeck({ name: say("decks.untitled") })),
      MAIN,
    ),
    button("import", say("decks.import"), () =>
      openImport(setting, ([deck]) => goTo(`/deck/${deck.id}`)),
    ),
  );
  const own = decks.own.length > 0 ? boxes(decks.own) : make("p.lead", say("decks.none"));
  return {
    root: make(
      "div.page",
      make("section.box", make("header", make("h2", say("decks.own")), ways), own),
      shippedKinds(decks).map(([heading, list]) =>
        make("section.box", make("h2", heading), boxes(list)),
      ),
    ),
  };
}
