// A new game, and the games that are kept.
import {
  agentSelect,
  confirmed,
  deckChoices,
  fileButton,
  form,
  goTo,
  labelled,
  link,
  MAIN,
  remember,
  remembered,
  remembering,
  select,
  submitButton,
  timeText,
} from "./controls.js";
import { openImport } from "./decks.js";
import { beginGuidedGame } from "./guide.js";
import { button, make } from "./parts/dom.js";
import { openRules } from "./parts/rules.js";
import { resultText, say, titleText } from "./parts/words.js";
import { call, get, post, upload } from "./server.js";

function newGameForm(setting, decks) {
  const choices = [
    ...deckChoices(decks, setting),
    [say("decks.fresh"), decks.fresh.map((name) => [name, say(`decks.${name}`)])],
  ];
  const field = (name, control) => labelled(say(`home.${name}`), control);
  const begin = async (values) => goTo(`/play/${(await post("/games", values)).id}`);
  const imported = ([deck]) => goTo(`/${deck.problems ? "deck" : "home"}/${deck.id}`);
  const node = form(
    "box",
    begin,
    make("h2", say("home.title")),
    make("p.lead", say("home.lead")),
    make(
      "div.invitation",
      make("p", say("guide.invitation")),
      make(
        "div.actions",
        button("guide", say("guide.start"), (event) => event.detail > 1 || beginGuidedGame()),
        button("rules", say("rules.title"), () => openRules()),
      ),
    ),
    make(
      "div.fields",
      field("deck", select("deck", choices, "muse")),
      field("opponent_deck", select("opponent_deck", choices, "aqours")),
      field("opponent", agentSelect("opponent", setting.agents)),
      field("adviser", agentSelect("adviser", setting.agents)),
      field(
        "first",
        select(
          "first",
          ["random", "you", "opponent"].map((who) => [who, say(`home.first_${who}`)]),
        ),
      ),
    ),
    make(
      "div.actions",
      submitButton(say("home.start")),
      button("import", say("decks.import"), () => openImport(setting, imported)),
    ),
  );
  return remembering(node, "new_game");
}

function gameRow(game) {
  const title = titleText(game);
  const standing = game.in_play ? say("home.in_play", game) : resultText(game, game.names);
  const remove = async () => {
    await call("DELETE", `/games/${game.id}`);
    row.remove();
  };
  const ask = () => confirmed(say("page.sure", { name: title }), say("page.delete"), remove);
  const row = make(
    "li.row",
    make("div", make("b", standing), make("p", title), make("p.faint", timeText(game.began))),
    game.in_play
      ? link(`#/play/${game.id}`, say("home.resume"), MAIN)
      : link(`#/review/${game.id}`, say("home.review")),
    button("delete", "✕", ask, { "aria-label": say("page.delete"), title: say("page.delete") }),
  );
  return row;
}

export async function homeScreen(setting, chosenDeck) {
  if (chosenDeck) {
    remember("new_game", { ...remembered("new_game"), deck: chosenDeck });
    history.replaceState(null, "", "#/"); // or a reload would choose it again
  }
  const [decks, games] = await Promise.all([get("/decks"), get("/games")]);
  const open = async (file) =>
    goTo(`/review/${(await upload("/replays", file, setting.limits.upload)).id}`);
  const kept = make(
    "section.box",
    make("header", make("h2", say("home.games")), fileButton(say("home.upload"), open)),
    games.length > 0 ? make("ol", games.map(gameRow)) : make("p.lead", say("home.no_games")),
  );
  return { root: make("div.page.halves", newGameForm(setting, decks), kept) };
}
