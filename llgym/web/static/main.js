// Opens the screen that the address names.
// A screen is {root, title, note, onKey, shown, returned}.
import { clearNotice, link, notify } from "./controls.js";
import { deckEditor } from "./deck_editor.js";
import { decksScreen } from "./decks.js";
import { saveLeftDrafts } from "./draft.js";
import { homeScreen } from "./home.js";
import { button, make, redraw } from "./parts/dom.js";
import { languageSwitch, say, speak } from "./parts/words.js";
import { playScreen } from "./play.js";
import { reviewScreen } from "./review.js";
import { get } from "./server.js";

const SCREENS = {
  home: homeScreen,
  play: playScreen,
  review: reviewScreen,
  decks: decksScreen,
  deck: deckEditor,
};
const main = document.querySelector("main");
let setting, screen, latest;

function showHeader(name, { title, note }) {
  const onDecks = name.startsWith("deck");
  const tab = (href, key, current) =>
    make("a", { href, "aria-current": current && "page" }, say(key));
  redraw(
    document.querySelector(".top"),
    make("a.brand", { href: "#/" }, make("img", { src: "icon.svg", alt: "" }), "llgym"),
    make("nav", tab("#/", "page.games", !onDecks), tab("#/decks", "page.decks", onDecks)),
    make("h1", title),
    note,
    languageSwitch(start),
  );
  document.title = title ? `${title} · llgym` : "llgym";
}

function failure(error) {
  const ways = make(
    "div.actions",
    button("retry", say("page.retry"), start),
    link("#/", say("page.games")),
  );
  return { root: make("div.page", make("section.box", make("p.problem", error.message), ways)) };
}

async function open() {
  const [, named, ...rest] = location.hash.split("/");
  const name = Object.hasOwn(SCREENS, named) ? named : "home";
  const mine = (latest = {});
  screen = null;
  main.setAttribute("aria-busy", "true");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const opened = await SCREENS[name](setting, ...rest.map(encodeURIComponent)).catch(failure);
  if (mine !== latest) return;
  screen = opened;
  clearNotice();
  showHeader(name, screen);
  main.replaceChildren(screen.root);
  main.scrollTop = 0;
  main.removeAttribute("aria-busy");
  screen.shown?.();
}

async function start() {
  setting = await get("/setting");
  setting.cards = new Map(setting.cards.map((card) => [card.number, card]));
  speak(setting.words);
  await saveLeftDrafts();
  await open();
}

window.onhashchange = open;
window.onunhandledrejection = (event) => {
  if (event.reason.constructor === Error) event.preventDefault(); // a refusal, not a bug
  notify(event.reason.message);
};
window.onfocus = () => screen?.returned?.().catch(() => {}); // another tab may have changed things
document.onkeydown = (event) => screen?.onKey?.(event);
start();
