// A scrolling list of lines that follows the traffic, or else keeps the reader's place.
import { button, element, fill } from "./dom.js";
import { lineRow } from "./line.js";
import { text } from "./texts.js";

const KEPT_LINES = 300;

export class Page {
  lines = new Map();
  follows = true;
  // Lines between two results are not missing, so results say themselves how many come before.
  earlier = null;
  #top = 0;
  #rows = new Map();

  constructor(list, onScroll = () => {}) {
    [this.list, this.box] = [list, list.parentNode];
    // Only the reader stops the following: by any scroll upwards, however small.
    this.box.onscroll = () => {
      this.#readScroll();
      onScroll();
    };
    const resized = new ResizeObserver(() => this.follows && this.toEnd());
    for (const node of [this.box, list]) resized.observe(node);
  }

  #readScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.box;
    if (scrollHeight - scrollTop - clientHeight < 3) this.follows = true;
    else if (scrollTop < this.#top) this.follows = false;
    this.#top = scrollTop;
  }

  get places() {
    return [...this.lines.keys()].sort((a, b) => a - b);
  }

  toEnd() {
    this.follows = true;
    this.box.scrollTop = this.box.scrollHeight;
    this.#top = this.box.scrollTop;
  }

  clear() {
    this.lines.clear();
    this.#rows.clear();
    this.list.replaceChildren();
    this.toEnd();
  }

  // The reader's first line stays where it is on the screen, whatever is put above it.
  add(lines, { anew = false } = {}) {
    this.#readScroll();
    const top = this.box.getBoundingClientRect().top;
    const anchor = !this.follows && [...this.list.children].find((row) => row.dataset.turn && row.getBoundingClientRect().bottom > top);
    const before = anchor && anchor.getBoundingClientRect().top;
    for (const line of lines) if (anew || JSON.stringify(line) !== JSON.stringify(this.lines.get(line.place))) this.#put(line);
    for (const place of this.follows ? this.places.slice(0, -KEPT_LINES) : []) {
      this.lines.delete(place);
      this.#rows.get(place).remove();
      this.#rows.delete(place);
    }
    this.#arrange();
    if (this.follows) this.toEnd();
    else if (anchor) this.#top = this.box.scrollTop += anchor.getBoundingClientRect().top - before;
  }

  #put(line) {
    const [old, fresh] = [this.#rows.get(line.place), lineRow(line, this.earlier !== null)];
    this.lines.set(line.place, line);
    if (!old) return this.#rows.set(line.place, fresh);
    old.className = fresh.className;
    fill(old, [...fresh.childNodes]);
  }

  // Wherever lines are not loaded, a button stands for them.
  #arrange() {
    for (const gap of this.list.querySelectorAll(".gap")) gap.remove();
    let last = null;
    this.places.forEach((place, index, places) => {
      const row = this.#rows.get(place);
      if (!row.isConnected) last ? last.after(row) : this.list.prepend(row);
      last = row;
      const missing = this.earlier === null ? place - (places[index - 1] ?? -1) - 1 : index ? 0 : this.earlier;
      if (missing) row.before(element("li", { className: "gap" }, button("earlier", { place }, {}, text("earlier", missing))));
    });
  }

  point(place) {
    const row = this.#rows.get(place);
    this.list.querySelector(".sought")?.classList.remove("sought");
    row.classList.add("sought");
    this.follows = false;
    row.scrollIntoView({ block: "center" });
    this.#top = this.box.scrollTop;
  }
}
