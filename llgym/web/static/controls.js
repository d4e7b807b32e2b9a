// Form fields, notices and questions that several screens use.
import { closeButton, openDialog } from "./parts/dialogs.js";
import { button, make } from "./parts/dom.js";
import { say } from "./parts/words.js";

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
  const described = (agent) =>
    say(`agent.${agent}`) === `agent.${agent}` ? agent : say(`agent.${agent}`);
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

export function deckChoices(decks, setting) {
  const choice = (deck) => [
    deck.id,
    [deck.name, groupsOf(deck, setting)[0]?.name].filter(Boolean).join(" · "),
  ];
  const legal = (list) => list.filter((deck) => !deck.problems).map(choice);
  return [
    [say("decks.own"), legal(decks.own)],
    [say("decks.shipped"), legal(decks.shipped)],
  ];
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

export const remember = (key, values) =>
  localStorage.setItem(`llgym.${key}`, JSON.stringify(values));
