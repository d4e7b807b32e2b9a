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
  select,
  submitButton,
} from "./controls.js";
import { openImport } from "./decks.js";
import { button, make } from "./parts/dom.js";
import { language, resultText, say, titleText } from "./parts/words.js";
import { call, get, post, upload } from "./server.js";

function newGameForm(setting, decks, chosenDeck) {
  const last = remembered("new_game", { deck: "muse", opponent_deck: "aqours" });
  const choices = [
    ...deckChoices(decks, setting),
    [say("decks.fresh"), decks.fresh.map((name) => [name, say(`decks.${name}`)])],
  ];
  const field = (name, control) => labelled(say(`home.${name}`), control);
  const begin = async (values) => {
    remember("new_game", values);
    goTo(`/play/${(await post("/games", values)).id}`);
  };
  const imported = ([deck]) => goTo(`/home/${deck.id}`);
  return form(
    "box",
    begin,
    make("h2", say("home.title")),
    make("p.lead", say("home.lead")),
    make(
      "div.fields",
      field("deck", select("deck", choices, chosenDeck ?? last.deck)),
      field("opponent_deck", select("opponent_deck", choices, last.opponent_deck)),
      field("opponent", agentSelect("opponent", setting.agents, last.opponent)),
      field("adviser", agentSelect("adviser", setting.agents, last.adviser)),
      field(
        "first",
        select(
          "first",
          ["random", "you", "opponent"].map((who) => [who, say(`home.first_${who}`)]),
          last.first,
        ),
      ),
    ),
    make(
      "div.actions",
      submitButton(say("home.start")),
      button("import", say("decks.import"), () => openImport(setting, imported)),
    ),
  );
}

function gameRow(game) {
  const title = titleText(game);
  const standing = game.in_play ? say("home.in_play", game) : resultText(game, game.names);
  const began = new Date(1000 * game.began).toLocaleString(language(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const remove = async () => {
    await call("DELETE", `/games/${game.id}`);
    row.remove();
  };
  const ask = () => confirmed(say("page.sure", { name: title }), say("page.delete"), remove);
  const row = make(
    "li.row",
    make("div", make("b", standing), make("p", title), make("p.faint", began)),
    game.in_play
      ? link(`#/play/${game.id}`, say("home.resume"), MAIN)
      : link(`#/review/${game.id}`, say("home.review")),
    button("delete", "✕", ask, { "aria-label": say("page.delete"), title: say("page.delete") }),
  );
  return row;
}

export async function homeScreen(setting, chosenDeck) {
  const [decks, games] = await Promise.all([get("/decks"), get("/games")]);
  const open = async (file) =>
    goTo(`/review/${(await upload("/replays", file, setting.limits.upload)).id}`);
  const kept = make(
    "section.box",
    make("header", make("h2", say("home.games")), fileButton(say("home.upload"), open)),
    games.length > 0 ? make("ol", games.map(gameRow)) : make("p.lead", say("home.no_games")),
  );
  return { root: make("div.page.halves", newGameForm(setting, decks, chosenDeck), kept) };
}
