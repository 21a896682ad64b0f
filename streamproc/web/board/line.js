// One line of the transcript.
import { bold, button, element, small } from "./dom.js";
import { board, slotted } from "./store.js";
import { ROUTINE, URGENT, text, title, urgency } from "./texts.js";
import { clock } from "./time.js";

export const addresseeOf = (turn) => turn.utterances.find((utterance) => utterance.addressee)?.addressee;

// Cuts an utterance wherever a span starts or ends, as the roles of different frames overlap.
function marked(letters, utterance) {
  const frames = utterance.frames.filter((frame) => !frame.frame.startsWith("Communication_"));
  const spans = [
    ...frames.map((f) => ({ ...f.target, kind: "target", label: (f.negated ? "¬" : "") + f.frame })),
    ...frames.flatMap((f) => f.roles.map((role) => ({ ...role, kind: "role", label: role.role }))),
    ...utterance.callsigns.map((sign) => ({ ...sign, kind: "callsign" })),
  ];
  const offsets = [utterance, ...spans].flatMap((span) => [span.start, span.end]);
  const cuts = [...new Set(offsets)].sort((a, b) => a - b);
  return cuts.slice(1).map((end, place) => {
    const over = spans.filter((span) => span.start <= cuts[place] && end <= span.end);
    const className = [...new Set(over.map((span) => span.kind))].join(" ");
    const label = over.find((span) => span.end === end && span.label)?.label;
    return element("span", { className, data: { label } }, letters.slice(cuts[place], end).join(""));
  });
}

function chip({ id, type, struck }) {
  const style = struck ? "dismissed" : urgency(type) >= URGENT ? "urgent" : "";
  return button("event", { event: id }, { className: `chip ${style}` }, title(type));
}

export function lineRow({ place, turn, original, events }, isResult) {
  const letters = [...turn.text];
  const to = addresseeOf(turn);
  const remark = !turn.final ? "provisional" : turn.noise ? "noise" : "";
  const said = turn.utterances.map((utterance) =>
    element("p", {}, element("span", { className: "act" }, text(turn.noise === "simulcast" ? turn.noise : remark || utterance.act)), marked(letters, utterance)));
  const tool = (action, data, sign) => button(action, data, { ariaLabel: text(action), title: text(action) }, sign);
  return element("li", { className: remark, data: { key: place, turn: turn.turn } },
    element("div", { className: "who" }, bold(turn.speaker ?? "?", to && small(` → ${to === "ALL" ? text("everyone") : to}`)), small(clock(turn.time), turn.channel)),
    element("div", {}, said.length ? said : element("p", {}, turn.text || (turn.meta?.audio && small(text("soundOnly"), turn.meta.audio.error))),
      original && element("small", { className: "original" }, text("amendedBy", turn.by), " ", element("del", {}, `${original.speaker ?? "?"}: ${original.text}`)),
      element("div", {}, events.filter((event) => urgency(event.type) !== ROUTINE).map(chip))),
    element("div", { className: "tools" }, slotted("line", turn.mission, turn.turn, turn.meta?.audio),
      isResult && tool("context", { place }, "↗"), board.isOpen && turn.final && tool("amend", { turn: turn.turn }, "✎")));
}
