"use strict";
const byId = (id) => document.getElementById(id);
const { names, decks, result, frames, hearts, cards } = JSON.parse(byId("replay").textContent);
const HEART = "M12 22.5 2.6 12.4A5.9 5.9 0 0 1 12 4.6a5.9 5.9 0 0 1 9.4 7.8Z";
const AREAS = ["left", "center", "right"];
const LIVES_TO_WIN = 3;
const openPiles = new Set();
let at = 0;

// Strings among the children become text nodes, never markup.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function icon([name, count]) {
  if (!Object.hasOwn(hearts, name)) return make("span", "", `${count} ${name}`);
  const [fill, mark, ink] = hearts[name];
  const heart = shape(
    "svg",
    { viewBox: "0 0 24 24", role: "img" },
    shape("title", {}, name),
    shape("path", { d: HEART, fill, stroke: "#29222f" }),
    shape("text", { x: 12, y: 15, fill: ink }, mark),
  );
  return make("span", "", heart, String(count));
}

const icons = (label, counts) => make("span", "icons", label, Object.entries(counts).map(icon));
const bladesText = (count = 0) => `${count} blade${count === 1 ? "" : "s"}`;

function summed(tables) {
  const total = new Map();
  for (const [name, count] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    total.set(name, (total.get(name) ?? 0) + count);
  }
  return Object.fromEntries(total);
}

function readable(node, number) {
  if (Object.hasOwn(cards, number)) {
    node.onclick = () => (byId("card").textContent = cards[number].text);
  }
  return node;
}

function cardTile(face, ...notes) {
  const { name, kind } = cards[face.card];
  const live = kind === "live";
  const said = [
    live ? "needs" : bladesText(face.blades),
    face.waiting && "WAITING",
    face.entered && "new",
    face.energy && `${face.energy} energy under it`,
  ];
  const badge = make("span", "badge", live ? `★${face.score ?? 0}` : String(face.cost ?? 0));
  const tile = make(
    "button",
    `card ${live ? "live" : ""} ${face.waiting ? "waiting" : ""}`,
    make("span", "", badge, name),
    icons(make("span", "note", [...notes, ...said].filter(Boolean).join(", ")), face.hearts ?? {}),
  );
  return readable(tile, face.card);
}

const chip = (number, prefix = "") => readable(make("button", "chip", prefix + cards[number].name), number);
const chips = (numbers = []) => numbers.map((number) => chip(number));
const zone = (label, tiles, className = "") =>
  tiles.length > 0 && make("div", className, make("h3", "", label), make("div", "row", tiles));

// A pile that has been opened stays open from frame to frame.
function pile(label, player, numbers = []) {
  const summary = make("summary", "", `${label}: ${numbers.length}`);
  const details = make("details", "", summary, make("div", "row", chips(numbers)));
  details.open = openPiles.has(label + player);
  details.ontoggle = () => openPiles[details.open ? "add" : "delete"](label + player);
  return details;
}

function sidePanel(side, player) {
  const { hand = [], face_down = [], live_zone = [], yell = [], success = [] } = side;
  const won = Math.min(success.length, LIVES_TO_WIN);
  const frozen = side.frozen_energy ? `, ${side.frozen_energy} frozen` : "";
  const standing = [
    `${"★".repeat(won)}${"☆".repeat(LIVES_TO_WIN - won)} ${success.length} of ${LIVES_TO_WIN} lives`,
    `Energy: ${side.active_energy} of ${side.energy} active${frozen}`,
    `Deck: ${side.deck_size}`,
  ];
  const stage = side.stage.map((face, area) => (face ? cardTile(face) : make("div", "empty", AREAS[area])));
  const lives = [...live_zone.map((face) => cardTile(face)), ...face_down.map((face) => cardTile(face, "face down"))];
  const title = make("h2", "", names[player], decks[player] && ` (${decks[player]})`);
  return make(
    "section",
    "side",
    make("div", "standing", title, standing.map((text) => make("span", "", text))),
    make(
      "div",
      "table",
      zone("Stage: left, center, right", stage),
      zone(side.score == null ? "Live zone" : `Live zone: total score ${side.score}`, lives),
    ),
    make(
      "p",
      "table",
      icons(`On stage: ${bladesText(side.blades)}`, summed(side.stage.map((face) => face?.hearts))),
      yell.length > 0 && icons(`Yell of ${yell.length}:`, summed(yell.map((number) => cards[number].yell))),
    ),
    side.stage.map((face, area) => zone(`Under the ${AREAS[area]} member`, chips(face?.under))),
    zone("Held", chips(side.held)),
    zone("Known in the deck", Object.entries(side.known_deck ?? {}).map(([place, number]) => chip(number, `${place}. `))),
    zone(`Hand: ${side.hand_size}`, hand.map((face) => cardTile(face)), "hand"),
    make(
      "div",
      "table",
      pile("Success zone", player, success),
      pile("Yell", player, yell),
      pile("Waiting room", player, side.waiting_room),
    ),
  );
}

function decisionParts(decision) {
  if (!decision) return [make("p", "", at === frames.length - 1 ? result : "None: this is a heart check.")];
  const options = decision.options.toSorted((a, b) => (b.probability ?? 0) - (a.probability ?? 0));
  const items = options.map(({ id, text, card, probability }) => {
    const chosen = id === decision.chosen;
    const chance = probability == null ? "" : `${(100 * probability).toFixed(1)}%`;
    const item = make("li", chosen ? "chosen" : "", chance && `${chance} `, text, chosen && " (chosen)");
    item.style.setProperty("--chance", chance);
    return readable(item, card);
  });
  return [make("p", "", `${names[decision.player]}: ${decision.prompt}`), make("ol", "", items)];
}

function accountItems(frame, index) {
  return (frame.account ?? []).map(({ kind, player, text }) => {
    const item = make("li", `${kind} ${index === at ? "now" : ""}`, kind === "turn" ? text : `${names[player]} ${text}.`);
    item.onclick = () => show(index);
    return item;
  });
}

function show(index) {
  at = Math.max(0, Math.min(frames.length - 1, index));
  const { board, decision } = frames[at];
  byId("timeline").value = at;
  byId("back").disabled = at === 0;
  byId("next").disabled = at === frames.length - 1;
  byId("moment").textContent =
    `Frame ${at + 1} of ${frames.length}. Turn ${board.turn}, ${board.phase.replace("_", " ")} phase. ` +
    `First player: ${names[board.first_player]}.`;
  for (const [turn, button] of turnButtons) button.setAttribute("aria-current", turn === board.turn);
  byId("board").replaceChildren(sidePanel(board.sides[1], 1), sidePanel(board.sides[0], 0));
  byId("decision").replaceChildren(...decisionParts(decision));
  const chosen = document.querySelector(".chosen");
  if (chosen) chosen.parentNode.scrollTop = chosen.offsetTop - chosen.parentNode.clientHeight / 2;
  byId("account").replaceChildren(...frames.slice(0, at + 1).flatMap(accountItems));
  byId("account").scrollTop = byId("account").scrollHeight;
}

const turnButtons = new Map();
frames.forEach(({ board: { turn } }, index) => {
  if (turnButtons.has(turn)) return;
  const button = make("button", "", String(turn));
  button.onclick = () => show(index);
  turnButtons.set(turn, button);
});
byId("turns").append("Turn", ...turnButtons.values());
byId("timeline").max = frames.length - 1;
byId("timeline").oninput = (event) => show(Number(event.target.value));
byId("back").onclick = () => show(at - 1);
byId("next").onclick = () => show(at + 1);
document.onkeydown = (event) => {
  const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: frames.length }[event.key];
  if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(target);
};
show(0);
