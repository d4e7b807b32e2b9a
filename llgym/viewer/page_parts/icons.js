// Hearts and other icons. Each has a shape or a letter of its own, as well as a colour.
import { make, shape } from "./dom.js";
import { say } from "./words.js";

export const HEARTS = "pink red yellow green blue purple orange wild any colourless".split(" ");
const OUTLINES = {
  heart: "M12 22.5 2.6 12.4A5.9 5.9 0 0 1 12 4.6a5.9 5.9 0 0 1 9.4 7.8Z",
  blade: "M16.5 2a3.5 3.5 0 0 1 5 5L11 17 7 13ZM6 14.5 9.5 18 5 22.5 1.5 19Z",
  energy: "M14 1.5 4 14h6.5L9.5 22.5 20 9.5h-6.5Z",
  score: "m12 1.5 3.2 6.8 7.3 1-5.4 5.1 1.4 7.4L12 18.2l-6.5 3.6 1.4-7.4L1.5 9.3l7.3-1Z",
  draw: "M5 2h14v20H5ZM12 8v8M8 12h8",
};

export function icon(name) {
  const heart = HEARTS.includes(name);
  const label = say(name === "blade" || name === "energy" ? `stat.${name}` : `icon.${name}`);
  if (!heart && !Object.hasOwn(OUTLINES, name)) return make("span", name);
  return shape(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 24 24", role: "img", "aria-label": label },
    shape("path", { d: OUTLINES[heart ? "heart" : name] }),
    heart && shape("text", { x: 12, y: 15 }, say(`letter.${name}`)),
  );
}

export const counted = (name, count) => make("span.counted", icon(name), count);

export function icons(counts = {}) {
  return make(
    "span.icons",
    Object.entries(counts).map(([name, count]) => counted(name, count)),
  );
}

export function summed(tables) {
  const total = new Map();
  for (const [name, count] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    total.set(name, (total.get(name) ?? 0) + count);
  }
  return Object.fromEntries([...total].sort(([a], [b]) => HEARTS.indexOf(a) - HEARTS.indexOf(b)));
}

/** A text in which icons stand for the names that a script has in brackets, such as [blade]. */
export function withIcons(text) {
  const isIcon = (name) => HEARTS.includes(name) || Object.hasOwn(OUTLINES, name);
  const drawn = (name) => (isIcon(name) ? icon(name) : `[${name}]`);
  return text.split(/\[([a-z]+)\]/).map((part, place) => (place % 2 ? drawn(part) : part));
}
