// Making and replacing elements. Strings become text nodes, never markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function filled(node, { style = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const [name, value] of Object.entries(style)) node.style.setProperty(name, value);
  node.append(...present(children));
  return node;
}

/** `make("p.note", {id: "x"}, "text", [more])`. The attributes may be left out. */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  return filled(node, children[0]?.constructor === Object ? children.shift() : {}, children);
}

export function shape(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** `key` names it for `redraw`. */
export function button(key, label, onclick, attributes = {}) {
  return make("button.button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

/** Replaces a node's children. Those with the same `data-key` keep their focus and scrolling. */
export function redraw(node, ...children) {
  const keyed = () => [node, ...node.querySelectorAll("[data-key]")];
  const focused = node.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = keyed().map((old) => [old.dataset.key, [old.scrollLeft, old.scrollTop]]);
  const places = new Map(scrolled.filter(([, [left, top]]) => left || top));
  node.replaceChildren(...present(children));
  for (const child of keyed()) {
    const { key } = child.dataset;
    if (places.has(key)) child.scrollTo(...places.get(key));
    if (key && key === focused) child.focus({ preventScroll: true });
  }
}

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
