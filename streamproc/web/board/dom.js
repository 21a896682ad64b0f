// Radio text reaches the page only as text nodes and attribute values, never as markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

// Leaves equal content in place, so that a refresh takes away no focus and loses no click.
export function fill(parent, children) {
  children.forEach((child, place) => {
    const old = parent.children[place];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastChild.remove();
}

// A click on it opens the event; main.js listens for all of them.
export function eventButton(mission, id, className, ...children) {
  const button = element("button", { type: "button", className }, ...children);
  Object.assign(button.dataset, { mission, event: id });
  return button;
}

// Offsets count code points, and JavaScript's strings do not.
export const slice = (text, start, end) => [...text].slice(start, end).join("");
