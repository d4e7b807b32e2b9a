// The page that `Replay.save_html` writes, which holds its replay in each language.
import { make, redraw } from "./dom.js";
import { Viewer } from "./viewer.js";
import { language, languageSwitch, resultText, speak, titleText } from "./words.js";

const embedded = JSON.parse(document.getElementById("data").textContent);
const addressedFrame = () => Number(new URLSearchParams(location.hash.slice(1)).get("frame")) - 1;

function openReplay(frame) {
  speak(embedded.words[language()]);
  const replay = embedded.replay[language()];
  const viewer = new Viewer(replay, {
    address: (number) => `#frame=${number}`,
    reviewed: Boolean(embedded.review),
  });
  redraw(
    document.querySelector(".top"),
    make("h1", titleText(replay)),
    make("span.outcome", resultText(replay.end, replay.names)),
    languageSwitch(() => openReplay(viewer.at)),
  );
  redraw(document.querySelector("main"), viewer.root);
  if (embedded.review) viewer.setReview(embedded.review);
  viewer.show(frame);
  document.onkeydown = (event) => viewer.onKey(event);
  window.onhashchange = () => viewer.show(addressedFrame());
}

openReplay(addressedFrame());
