// How to play, and what the signs mean.
import { openDialog } from "./dialogs.js";
import { make } from "./dom.js";
import { HEARTS, icon } from "./icons.js";
import { say } from "./words.js";

const TOPICS = ["goal", "mulligan", "main", "live_set", "performance", "verdict", "abilities"];

function legend() {
  const row = (sign, key) => [make("dt", sign), make("dd", say(`legend.${key}`))];
  const colours = HEARTS.slice(0, HEARTS.indexOf("wild"));
  return [
    make("h3", say("legend.title")),
    make(
      "p.facts",
      colours.map((name) => make("span.fact", icon(name), say(`icon.${name}`))),
    ),
    make(
      "dl.legend",
      ["wild", "any", "colourless", "blade", "energy", "draw", "score"].map((name) =>
        row(icon(name), name),
      ),
      row(make("span.badge", 4), "cost"),
      row(make("span.badge.score", "★2"), "live_score"),
      row(make("span.yell", icon("pink")), "yell"),
      row("★★☆", "success"),
      row("?! ? ??", "marks"),
      row("← →", "keys"),
    ),
  ];
}

/** The part on `phase` is set off. */
export function openRules(phase) {
  const topic = (name) =>
    make(
      `section.topic.${name === phase ? "now" : ""}`,
      make("h3", say(`rules.${name}_title`)),
      make("p", say(`rules.${name}`)),
    );
  const dialog = openDialog(say("rules.title"), TOPICS.map(topic), legend());
  dialog.querySelector(".now")?.scrollIntoView({ block: "nearest" });
}
