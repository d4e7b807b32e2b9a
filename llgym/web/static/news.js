// What has happened since the player last moved, which stays until they move again.
import { make } from "./parts/dom.js";
import { withIcons } from "./parts/icons.js";
import { roundResult } from "./parts/results.js";
import { say } from "./parts/words.js";

export function newsOf({ news, account, fresh, names, you }, openLog) {
  const items = news.map(({ player, text }, place) => [
    place > 0 && " · ",
    player != null &&
      player !== news[place - 1]?.player && [
        make(`b.${player === you ? "near" : "far"}`, names[player]),
        " ",
      ],
    withIcons(text),
  ]);
  const attributes = { type: "button", title: say("news.title"), onclick: openLog };
  return [
    roundResult(account.slice(fresh), you),
    items.length > 0 && make("button.news", attributes, make("span", make("p", items))),
  ];
}
