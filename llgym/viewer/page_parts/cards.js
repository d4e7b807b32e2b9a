// A card as a tile, and in full. A `face` has its values as they are now in a game.
import { make } from "./dom.js";
import { counted, icon, icons, withIcons } from "./icons.js";
import { say } from "./words.js";

const OFFICIAL_LIST = "https://llofficial-cardgame.com/cardlist/searchresults/?cardno=";
const GROUP_COLOURS = new Map([
  ["μ's", "#d81b7a"],
  ["Aqours", "#0b84c9"],
  ["Nijigasaki", "#d98200"],
  ["Liella!", "#9b45b8"],
  ["Hasunosora", "#e0607e"],
]);

function valuesOf(card, face) {
  if (face) return { cost: 0, blades: 0, score: 0, hearts: {}, ...face };
  return { ...card, hearts: card.kind === "live" ? card.needs : card.hearts };
}

export function badge(card, values = card) {
  return card.kind === "live"
    ? make("span.badge.score", { title: say("stat.score") }, `★${values.score}`)
    : make("span.badge", { title: say("stat.cost") }, values.cost);
}

function yellIcons(card) {
  const each = Object.entries(card.yell).flatMap(([name, count]) =>
    Array(Math.min(count, 3)).fill(name),
  );
  return each.length > 0 && make("span.yell", { title: say("stat.yell") }, each.map(icon));
}

export const groupColour = (group) => GROUP_COLOURS.get(group) ?? "#6b6488";

export function cardTile(card, face) {
  const values = valuesOf(card, face);
  const states = [
    values.waiting && say("card.waiting"),
    values.entered && say("card.entered"),
    values.energy && counted("energy", values.energy),
    values.under?.length > 0 && say("card.under", { count: values.under.length }),
  ];
  const tile = make(
    "button.card",
    { type: "button", style: { "--group": groupColour(card.groups[0]) } },
    card.picture && make("img", { src: card.picture, alt: "", loading: "lazy" }),
    make(
      "span.head",
      badge(card, values),
      make("span.number", card.number.replace(/^PL!-?/, "")),
      yellIcons(card),
    ),
    make("span.name", card.name),
    make(
      "span.script",
      { "aria-hidden": "true" },
      card.text ?? withIcons(card.abilities.join("\n")),
    ),
    make(
      "span.states",
      states.filter(Boolean).map((state) => make("span", state)),
    ),
    make(
      "span.foot",
      icons(values.hearts),
      card.kind !== "live" && counted("blade", values.blades),
    ),
  );
  tile.classList.toggle("live", card.kind === "live");
  tile.classList.toggle("waiting", Boolean(values.waiting));
  return tile;
}

/** A word or two on a tile or an area. `kind` also sets its outline. */
export function mark(node, kind, ...label) {
  node.classList.add(kind);
  const marks = node.querySelector(".marks") ?? node.appendChild(make("span.marks"));
  marks.append(make(`span.mark.${kind}`, label));
}

export function cardDetail(card, face, cards) {
  const values = valuesOf(card, face);
  const fact = (key, value) => make("span.fact", make("span.faint", say(`stat.${key}`)), value);
  const link = {
    href: OFFICIAL_LIST + encodeURIComponent(card.printing),
    target: "_blank",
    rel: "noreferrer",
  };
  const otherNames = card.names.filter((name) => name !== card.name);
  return make(
    "div.detail",
    card.picture && make("img", { src: card.picture, alt: "" }),
    make("h3", badge(card, values), card.name),
    card.text && make("p.ability.own", card.text),
    card.abilities.map((script) => make("p.ability", withIcons(script))),
    make(
      "p.facts",
      fact(card.kind === "live" ? "needs" : "hearts", icons(values.hearts)),
      card.kind !== "live" && fact("blade", counted("blade", values.blades)),
      Object.keys(card.yell).length > 0 && fact("yell", icons(card.yell)),
      card.points > 0 && fact("points", card.points),
    ),
    make("p.faint", [card.number, ...otherNames, ...card.teams].join(" · ")),
    card.unscripted && make("p.problem", say("card.unscripted")),
    values.under?.map((number) =>
      make("p", say("card.under_it", { name: cards.get(number).name, number })),
    ),
    card.printing && make("p", make("a", link, say("card.official"))),
  );
}
