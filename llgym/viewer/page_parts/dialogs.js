// What opens over the page: a pile of cards, or anything else.
import { cardDetail, cardTile } from "./cards.js";
import { button, make, redraw } from "./dom.js";
import { say } from "./words.js";

export const closeButton = (close) =>
  button("close", "✕", close, { "aria-label": say("page.close") });

export function openDialog(title, ...children) {
  const dialog = make(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    make(
      "header",
      make("h2", title),
      closeButton(() => dialog.close()),
    ),
    make("div.body", children),
  );
  dialog.onclick = (event) => {
    if (event.target === dialog) dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function openPile(title, numbers, cards, notes = []) {
  const reading = make("div.reading");
  const tiles = numbers.map((number, place) => {
    const tile = cardTile(cards.get(number));
    tile.onclick = () => redraw(reading, cardDetail(cards.get(number)));
    if (notes[place]) tile.querySelector(".states").append(make("span", notes[place]));
    return tile;
  });
  openDialog(title, make("div.tiles", tiles), reading);
}
