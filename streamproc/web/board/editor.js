// The sheet that shows the words behind an event, and takes its corrections.
import { missionPath, request } from "./api.js";
import { send, signature, signed } from "./corrections.js";
import { actions, bold, button, element, fill, join, slice, small, span } from "./dom.js";
import { OPEN, placeOf } from "./matters.js";
import { choice, field, openSheet, submitter, unitField } from "./sheet.js";
import { board, slotted } from "./store.js";
import { benchmark, text, title } from "./texts.js";
import { clock, nowAsTime } from "./time.js";
import { keepTurn } from "./transcript.js";
import { COLOURS, report } from "./victims.js";

const CONDITIONS = ["missing", "trapped", "found", "out", "transported", "dead"];
const WORDLESS = /^(benchmark|victims\.triage|par\.requested)$/;
const COUNTED = /^(finding\.|resource\.|air\.|victims\.(total|withdrawn))/;

export const countField = (value, properties) => field("count", value, { type: "number", min: 0, max: 100_000, ...properties });
export const victimFields = ({ condition, triage } = {}) => [
  choice("condition", [...(condition ? [] : [["", "–"]]), ...CONDITIONS.map((name) => [name, text(name)])], condition),
  choice("triage", [["", "–"], ...COLOURS.map((name) => [name, text(name)])], COLOURS.find((name) => triage?.[name])),
];
export const triageOf = (fields) => (fields.triage.value ? { [fields.triage.value]: Number(fields.count.value) || 1 } : {});

export function quote(turn, { start, end } = {}) {
  const words = end ? [slice(turn.text, 0, start), element("mark", {}, slice(turn.text, start, end)), slice(turn.text, end)] : turn.text;
  return element("blockquote", {}, small(clock(turn.time), turn.speaker ?? "?", turn.channel), words, " ", slotted("event", turn.mission, turn.turn, turn.meta?.audio));
}

const isChanged = (control) =>
  control && (control.options ? !control.selectedOptions[0].defaultSelected : control.value.trim() !== control.defaultValue);

function edits(fields) {
  const changed = ["unit", "what", "where", "count", "condition"].filter((name) => isChanged(fields[name]));
  const emptied = changed.find((name) => ["unit", "count"].includes(name) && !fields[name].value.trim());
  if (emptied) throw new Error(text("notEmpty", text(emptied)));
  const values = Object.fromEntries(changed.map((name) => [name, fields[name].value.trim()]));
  const recolours = isChanged(fields.triage) || (values.count && fields.triage?.value);
  return { ...values, ...(recolours && { triage: triageOf(fields) }), ...(fields.sameAs?.value && { same_as: fields.sameAs.value }) };
}

// Who has struck or changed it, each with the way back.
function trail(made, heading, state) {
  const undoable = board.isOpen && state.corrections.some((known) => known.id === made.correction);
  return element("p", { className: "strip due" }, span(bold(heading, " "), join(made.by, clock(made.time), made.note)),
    undoable && submitter(`undo ${made.correction}`, "undo"));
}

function merging(event, item, state) {
  const first = state.findings.find((finding) => finding.repeats.some((repeat) => repeat.id === event.id));
  const split = (repeat) => submitter(`split ${repeat.id}`, "split");
  if (first) return element("p", { className: "strip" }, span(`${text("repeatOf")} `, bold(first.what), " ", placeOf(first)), split(event));
  if (!item?.kind) return null;
  const others = state.findings.filter((other) => other !== item).toReversed().toSorted((a, b) => (b.kind === item.kind) - (a.kind === item.kind));
  const pair = element("div", { className: "pair" });
  const compare = ({ target }) => fill(pair, target.value ? [others.find((other) => other.id === target.value), item].map(report) : []);
  const named = (other) => [other.id, join(other.what, placeOf(other), other.unit, clock(other.time))];
  return [
    others.length > 0 && choice("sameAs", [["", "–"], ...(item.possibly_same_as ? [[item.id, text("distinct")]] : []), ...others.map(named)], "", {
      onchange: ({ target }) => compare({ target: target.value === item.id ? {} : target }),
    }),
    pair,
    item.repeats.length > 0 && element("h3", {}, text("alsoReported")),
    item.repeats.map((repeat) => element("p", { className: "strip" }, span(bold(repeat.what), " ", placeOf(repeat), " ", small(repeat.unit, clock(repeat.time))), split(repeat))),
  ];
}

function correctionsOf(pressed, fields, event) {
  const [verb, other] = pressed.split(" ");
  const share = fields.share?.value || undefined;
  const changes = edits(fields);
  const edit = Object.keys(changes).length > 0 && [{ action: "correct", event: event.id, share, ...changes }, title("event.corrected")];
  if (verb === "correct" && !edit) throw new Error(text("unchanged"));
  const unit = share && (changes.unit ?? share);
  const next = {
    undo: [{ action: "undo", event: other }, title("event.undone")],
    split: [{ action: "correct", event: other, same_as: other }, text("split")],
    reply: [{ action: "add", event: event.id, type: other, unit, time: nowAsTime() }, title(other)],
    close: [{ action: "close", event: event.id, share: unit, time: nowAsTime() }, text("closedOne")],
    dismiss: [{ action: "dismiss", event: event.id, share: unit }, title("event.dismissed")],
  }[verb];
  // Whatever else is pressed, what was typed is saved first.
  return [edit, next].filter(Boolean);
}

function repliesTo(item) {
  if (item?.answered === false) return ["mayday.answered"];
  return item?.status === "ordered" ? ["task.accepted", "task.declined"] : OPEN.includes(item?.status) ? ["task.failed", "task.cancelled"] : [];
}

function editable(event, item, shares, state) {
  const shown = item ?? event;
  return [
    shares.length > 1 && choice("share", [["", text("everyShare")], ...shares.map((task) => [task.unit])], item?.unit),
    unitField("unit", shown.unit),
    field("what", shown.what),
    field("where", shown.where),
    COUNTED.test(event.type) && countField(shown.count),
    (item?.kind ?? event.type.split("finding.")[1]) === "victim" && victimFields(shown),
    merging(event, item, state),
  ];
}

actions.event = async ({ event: id, unit }) => {
  const { mission } = board;
  const [{ event, struck_by: struck, corrections, line }, state] = await Promise.all([
    request(missionPath(mission, "events", id, "standing")),
    request(missionPath(mission, "state")),
  ]);
  const waiting = [...state.alerts, ...state.questions, ...state.requests, ...state.tasks.filter((task) => OPEN.includes(task.status))];
  const items = [...new Set([...waiting, ...state.findings, ...state.tasks])].filter((other) => other.id === id);
  const item = items.length > 1 ? items.find((share) => share.unit === unit) : items[0];
  if (line) keepTurn(line.turn);
  const isEditable = board.isOpen && !struck;
  // A reply, or a repeat that the state does not list, takes its words from the matter that it is of.
  const isRepeat = state.findings.some((finding) => finding.repeats.some((repeat) => repeat.id === id));
  const matter = !items.length && !isRepeat && (event.ref ?? event.same_as);
  const hasFields = isEditable && (!matter || COUNTED.test(event.type) && !event.same_as) && !WORDLESS.test(event.type);
  openSheet({
    id: "event",
    heading: title(event.type),
    content: [
      line && quote(line.turn, event.turn && (event.by || event.correction === line.amended_by) ? event : {}),
      line && board.isOpen && element("p", { className: "strip" }, button("amend", { turn: line.turn.turn }, {}, text("amend")), button("context", { place: line.place }, {}, text("context"))),
      event.by && trail(event, text("addedBy"), state),
      corrections.map((made) => trail(made, text("correctedBy"), state)),
      struck && trail(struck, text("struckBy"), state),
      matter && element("p", { className: "strip" }, button("event", { event: matter, unit: event.unit }, {}, text("openMatter"))),
      hasFields ? editable(event, item, items, state) : element("p", {}, join(event.unit, benchmark(event.what), placeOf(event), event.count)),
      board.isOpen && signature(),
    ],
    buttons: isEditable && [
      hasFields && submitter("correct"),
      repliesTo(item).map((type) => element("button", { value: `reply ${type}` }, title(type))),
      (item ? [item] : items).some((other) => waiting.includes(other)) && submitter("close"),
      submitter("dismiss", "dismiss", { className: "danger" }),
    ],
    async submit(fields, pressed) {
      for (const [correction, summary] of correctionsOf(pressed, fields, event)) {
        await send(mission, { ...correction, ...signed(fields) }, summary);
      }
    },
  });
};
