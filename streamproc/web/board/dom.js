// Radio text reaches the page only as text nodes and attribute values, never as markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, { data = {}, ...properties } = {}, ...children) {
  const node = document.createElement(tag);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  for (const [name, value] of Object.entries(data)) if (value != null) node.dataset[name] = value;
  return Object.assign(node, properties);
}

export const small = (...parts) => element("small", {}, join(...parts));
export const bold = (...children) => element("b", {}, ...children);
export const span = (...children) => element("span", {}, ...children);
export const option = (value, label = value) => element("option", { value }, label);
export const join = (...parts) => parts.filter(Boolean).join(" · ");

function mend(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) old.data = fresh.data;
  else {
    for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    fill(old, [...fresh.childNodes]);
  }
}

// Mends the nodes that are there, so that a refresh takes away no focus and loses no click. Rows
// are matched by `data-key`, and a button never turns into another under the pointer.
export function fill(parent, children) {
  const keyOf = ({ nodeName, dataset }) => [nodeName, dataset?.key, dataset?.action, dataset?.event].join();
  const wanted = children.flat().filter(Boolean);
  const kept = new Set(wanted);
  const olds = Map.groupBy([...parent.childNodes].filter((node) => !kept.has(node)), keyOf);
  const nodes = wanted.map((child) => {
    if (child.parentNode === parent) return child;
    const fresh = child instanceof Node ? child : new Text(child);
    const old = olds.get(keyOf(fresh))?.shift();
    if (old && !old.isEqualNode(fresh)) mend(old, fresh);
    return old ?? fresh;
  });
  for (const unused of [...olds.values()].flat()) unused.remove();
  const focused = document.activeElement;
  nodes.forEach((node, place) => node === parent.childNodes[place] || parent.insertBefore(node, parent.childNodes[place] ?? null));
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

const drawnFrom = new WeakMap();

// For long lists: a row is drawn only when its item has changed, so an item holds all that it shows.
export function fillRows(parent, items, draw) {
  const shown = new Map([...parent.childNodes].map((row) => [drawnFrom.get(row), row]));
  const sources = items.map((item) => JSON.stringify(item));
  fill(parent, items.map((item, place) => {
    const row = shown.get(sources[place]);
    return shown.delete(sources[place]) ? row : draw(item);
  }));
  parent.childNodes.forEach((row, place) => drawnFrom.set(row, sources[place]));
}

// A click on a button with `data-action` calls that action with the button's data.
export const actions = {};
export const button = (action, data, properties, ...children) =>
  element("button", { type: "button", data: { action, ...data }, ...properties }, ...children);

// Offsets count code points, and JavaScript's strings do not.
export const slice = (text, start, end) => [...text].slice(start, end).join("");
