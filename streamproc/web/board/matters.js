// The plain lists: alerts, tasks, what is waiting, findings, benchmarks and corrections.
import { $, bold, button, element, fill, fillRows, join, small, span } from "./dom.js";
import { board, on } from "./store.js";
import { EMERGENCY, URGENT, benchmark, text, title, urgency } from "./texts.js";
import { aged, clock } from "./time.js";

export const OPEN = ["ordered", "accepted", "in_progress"];

export const placeOf = (item) => (item.where && !item.what?.includes(item.where) ? item.where : "");
export const status = (name) => element("span", { className: `status ${name}` }, name && text(name));

// A click on it opens the event. The shares of an order differ only in their unit.
export const row = (item, className, ...cells) =>
  element("li", { data: { key: `${item.id} ${item.status && item.unit}` } },
    button("event", { event: item.id, unit: item.unit }, { className }, ...cells));

const who = (unit) => bold(unit ?? "?", " ");
const newestFirst = (items, rank = () => 0) => items.toReversed().toSorted((a, b) => rank(a) - rank(b));

function alertRow(alert) {
  const differs = alert.type === "alert.readback_mismatch" && /^ordered (.*), read back (.*)$/.exec(alert.what);
  const details = join(alert.unit, alert.unreported?.join(", ") || (differs ? text("readBack", ...differs.slice(1)) : alert.what));
  return row(alert, urgency(alert.type) === URGENT ? "urgent" : "", bold(`▲ ${title(alert.type)} `), details);
}

const taskRank = (task) => (task.status === "ordered" ? 0 : OPEN.includes(task.status) ? 1 : 2);
const taskRow = (task) =>
  row(task, taskRank(task) === 2 ? "settled" : "", span(who(task.unit), task.what), span(status(task.status), element("br"), small(task.age)));

const findingRow = (finding) =>
  row(finding, finding.cleared_by ? "settled" : "", span(bold(finding.what ?? "?", " "), placeOf(finding)), span(finding.count > 1 && `× ${finding.count}`),
    small(text(finding.kind), finding.unit, finding.possibly_same_as && text("unsure"), finding.cleared_by && text("cleared")), small(finding.age));

const requestRow = (r) => row(r, "", span(who(r.unit), r.what, " ", small(placeOf(r))), small(r.age));
const questionRow = (q) => row(q, "", span(who(q.asked_by), small(`→ ${q.unit ?? "?"} `), q.what), small(q.age));

const correctionRow = (made) =>
  element("li", { data: { key: made.id } }, element("div", {},
    span(bold(title(made.type), " "), join(made.unit, made.what), element("br"), small(made.by, made.at)),
    made.isOpen && button("undo", { event: made.id }, {}, text("undo"))));

on("state", (state) => {
  fill($("#alerts"), state.alerts.filter((alert) => urgency(alert.type) !== EMERGENCY || !board.isOpen).map(alertRow));
  fillRows($("#tasks"), newestFirst(state.tasks, taskRank).map(aged), taskRow);
  const questions = newestFirst(state.questions).map((question) => ({ ...question, isQuestion: true }));
  fillRows($("#waiting"), [...newestFirst(state.requests), ...questions].map(aged), (item) => (item.isQuestion ? questionRow : requestRow)(item));
  const findings = state.findings.filter((finding) => finding.kind !== "victim");
  fillRows($("#findings"), newestFirst(findings, (finding) => Number(Boolean(finding.cleared_by))).map(aged), findingRow);
  fill($("#benchmarks"), state.benchmarks.map((b) => row(b, "", bold(`✓ ${benchmark(b.name)}`), small(clock(b.time)))));
  fillRows($("#corrections"), newestFirst(state.corrections).map((made) => ({ ...made, at: clock(made.time), isOpen: board.isOpen })), correctionRow);
});
