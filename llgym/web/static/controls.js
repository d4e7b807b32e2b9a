// Form fields, notices and questions that several screens use.
import { closeButton, openDialog } from "./parts/dialogs.js";
import { button, make } from "./parts/dom.js";
import { agentText, language, say, sayOr } from "./parts/words.js";

export const MAIN = { "data-main": true };
export const goTo = (place) => (location.hash = place);
export const link = (href, label, attributes = {}) =>
  make("a.button", { href, ...attributes }, label);
export const labelled = (label, control) => make("label.labelled", make("span", label), control);

/** `choices` are [value, label], or [group's label, choices]. */
export function select(name, choices, chosen, attributes = {}) {
  const option = ([value, label]) =>
    Array.isArray(label)
      ? label.length > 0 && make("optgroup", { label: value }, label.map(option))
      : make("option", { value, selected: value === chosen }, label);
  return make("select", { name, ...attributes }, choices.map(option));
}

export function agentSelect(name, agents, chosen = "champion") {
  const described = (agent) => sayOr(`agent_choice.${agent}`, agentText(agent));
  return select(
    name,
    agents.map((agent) => [agent, described(agent)]),
    agents.includes(chosen) ? chosen : "champion",
  );
}

/** A deck's groups with their copies, the commonest first. A card goes by its first group. */
export function groupsOf(deck, { cards, filters }) {
  const groups = new Map();
  for (const [number, copies] of Object.entries(deck.cards)) {
    const group = cards.get(number)?.groups[0];
    if (group) groups.set(group, (groups.get(group) ?? 0) + copies);
  }
  return [...groups]
    .sort((a, b) => b[1] - a[1])
    .map(([group, copies]) => ({ group, copies, name: filters.group[group] }));
}

export const timeText = (seconds, timeStyle = "short") =>
  new Date(1000 * seconds).toLocaleString(language(), { dateStyle: "medium", timeStyle });

/** The decks that ship, as [heading, decks]. */
export const shippedKinds = ({ shipped }) =>
  ["starters", "tournament", "players"].map((kind) => [
    say(`decks.${kind}`),
    shipped
      .filter((deck) => deck.kind === kind)
      .sort((a, b) => a.title.localeCompare(b.title, language())),
  ]);

export function deckChoices(decks, setting) {
  const ownLabel = (deck) => {
    const twin = decks.own.some((other) => other !== deck && other.title === deck.title);
    const detail = twin ? timeText(deck.edited, "medium") : groupsOf(deck, setting)[0]?.name;
    return [deck.title || say("decks.untitled"), detail].filter(Boolean).join(" · ");
  };
  return [[say("decks.own"), decks.own], ...shippedKinds(decks)].map(([heading, list]) => [
    heading,
    list
      .filter((deck) => !deck.problems)
      .map((deck) => [deck.id, deck.own ? ownLabel(deck) : deck.title]),
  ]);
}

/** `submit` gets the form's values. It cannot be sent again until that has ended. */
export function form(className, submit, ...children) {
  const node = make(`form.${className}`, children);
  const sendOnce = oneAtATime(() => submit(Object.fromEntries(new FormData(node))));
  node.onsubmit = (event) => {
    event.preventDefault();
    sendOnce();
  };
  return node;
}

export const submitButton = (label) => make("button.button", { type: "submit", ...MAIN }, label);

export function oneAtATime(act) {
  let busy = false;
  return async (...given) => {
    if (busy) return;
    busy = true;
    try {
      await act(...given);
    } finally {
      busy = false;
    }
  };
}

export function fileButton(label, chosen) {
  const input = make("input.unseen", { type: "file" });
  input.onchange = async () => {
    const [file] = input.files;
    try {
      if (file) await chosen(file);
    } finally {
      input.value = "";
    }
  };
  return make("label.button", input, label);
}

/** It stays until it is closed, or the screen changes. */
export function notify(text) {
  clearNotice();
  const notice = make("div.notice", { role: "alert" }, make("p", text), closeButton(clearNotice));
  (document.querySelector("dialog .body") ?? document.body).append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export const clearNotice = () => document.querySelector(".notice")?.remove();

export function confirmed(question, label, act) {
  const agree = () => {
    dialog.close();
    return act();
  };
  const answers = make(
    "div.actions",
    button("agree", label, agree, MAIN),
    button("cancel", say("page.cancel"), () => dialog.close()),
  );
  const dialog = openDialog(label, make("p", question), answers);
}

export function remembered(key, otherwise) {
  return { ...otherwise, ...JSON.parse(localStorage.getItem(`llgym.${key}`)) };
}

/** What follows `start` in each key that begins with it. */
export const rememberedUnder = (start) =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(`llgym.${start}`))
    .map((key) => key.slice(`llgym.${start}`.length));

export const forget = (key) => localStorage.removeItem(`llgym.${key}`);

/** A form that keeps its choices when its screen is drawn again. */
export function remembering(node, key) {
  for (const [name, value] of Object.entries(remembered(key))) {
    const field = node.elements[name];
    const offered = !field?.options || [...field.options].some((option) => option.value === value);
    if (field && offered) field.value = value;
  }
  node.addEventListener("change", () => remember(key, Object.fromEntries(new FormData(node))));
  return node;
}

export const remember = (key, values) =>
  localStorage.setItem(`llgym.${key}`, JSON.stringify(values));
