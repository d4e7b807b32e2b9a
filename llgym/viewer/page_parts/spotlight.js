// The yell and the heart check at large, over the other player's half of the board.
import { make } from "./dom.js";
import { HEARTS, icon, icons } from "./icons.js";
import { say } from "./words.js";

export function verdictText({ succeeded, missing }) {
  return succeeded ? `✓ ${say("check.cleared")}` : `✗ ${say("check.failed", { count: missing })}`;
}

function yellRow(numbers, cards) {
  const turned = numbers.map((number, place) => {
    const { name, yell } = cards.get(number);
    const shown = Object.keys(yell).length > 0 ? Object.keys(yell).map(icon) : "–";
    return make(
      "span.turned",
      { title: name, style: { "--place": place / numbers.length } },
      shown,
    );
  });
  return make("div.turned-row", turned);
}

function heartTable(check) {
  const kinds = HEARTS.filter((name) => check.needs[name] || check.stage[name] || check.yell[name]);
  const row = (key, counts) =>
    make(
      `tr.${key}`,
      make("th", say(`check.${key}`)),
      kinds.map((name) => make("td", counts[name] ?? "·")),
    );
  const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);
  const totals = { had: total(check.stage) + total(check.yell), needed: total(check.needs) };
  return make(
    "table",
    make(
      "tr",
      make("th", say("check.totals", totals)),
      kinds.map((name) => make("th", icon(name))),
    ),
    row("needs", check.needs),
    row("stage", check.stage),
    row("yell_hearts", check.yell),
  );
}

export function spotlightPanel(spotlight, name, cards) {
  if (spotlight.kind === "yell") {
    const title = say("check.yell_of", { name, count: spotlight.cards.length });
    return make(
      "div.spotlight",
      make("h3", title),
      yellRow(spotlight.cards, cards),
      icons(spotlight.icons),
    );
  }
  const lacking = Object.keys(spotlight.lacking).length > 0;
  return make(
    `div.spotlight.${spotlight.succeeded ? "cleared" : "failed"}`,
    make("h3", `${name}: ${verdictText(spotlight)}`),
    lacking && make("p.fact", say("check.lacking"), icons(spotlight.lacking)),
    heartTable(spotlight),
  );
}
