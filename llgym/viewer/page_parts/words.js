// The page's language. Its words are in llgym/text/pages/.
import { button } from "./dom.js";

const LANGUAGE_NAMES = { en: "English", ja: "日本語" };
let spoken = new Map();

/** The language that was last switched to, or else the first that the browser asks for. */
export function language() {
  const wanted = [localStorage.getItem("llgym.language"), ...navigator.languages];
  return wanted.map((tag) => tag?.slice(0, 2)).find((tag) => tag in LANGUAGE_NAMES) ?? "en";
}

export function speak(words) {
  spoken = new Map(Object.entries(words));
  document.documentElement.lang = language();
}

export function say(key, blanks = {}) {
  return (spoken.get(key) ?? key).replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

export const sayOr = (key, otherwise) => spoken.get(key) ?? otherwise;

export function languageSwitch(switched) {
  const other = language() === "en" ? "ja" : "en";
  const change = () => {
    localStorage.setItem("llgym.language", other);
    switched();
  };
  return button("language", LANGUAGE_NAMES[other], change, { lang: other });
}

export function resultText({ ending, winner }, names) {
  if (ending === "unfinished" || ending === "stopped") return say(`result.${ending}`);
  return winner == null ? say("result.draw") : say(`result.${ending}`, { winner: names[winner] });
}

/** An agent that ships, such as champion-2. Other names stay as they are. */
export const agentText = (name) =>
  name.replace(/^[a-z]+(?=(-\d+)?$)/, (kind) => sayOr(`agent.${kind}`, kind));

/** A deck that ships is stored under its id, and one that is dealt afresh under its kind. */
export const deckText = (name) =>
  ["random", "constructed"].includes(name)
    ? say(`decks.${name}`)
    : sayOr(`deck_title.${name}`, name);

export function titleText({ names, decks }) {
  const [first, second] = names.map((name, seat) =>
    decks[seat] ? `${name} (${deckText(decks[seat])})` : name,
  );
  return say("result.title", { first, second });
}
