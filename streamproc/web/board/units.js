// Accountability: who has command, who is inside, their air and their roll calls.
import { correct } from "./corrections.js";
import { $, actions, bold, button, element, fill, fillRows, join, option, small, span } from "./dom.js";
import { status } from "./matters.js";
import { board, on } from "./store.js";
import { text, title } from "./texts.js";
import { clock, nowAsTime, since } from "./time.js";

const rank = (unit) => (unit.status === "mayday" || unit.par === "short" ? 0 : unit.inside ? 1 : 2);

const standing = (unit, state) => ({
  unit,
  isOpen: board.isOpen,
  isLow: state.alerts.some((alert) => alert.type === "alert.low_air" && alert.unit === unit.unit),
  isAwaited: state.roll_call?.unanswered.includes(unit.unit),
  ago: { heard: since(unit.last_heard), side: since(unit.since), air: since(unit.air_time), par: since(unit.par_time) },
});

function unitRow({ unit, isOpen, isLow, isAwaited, ago }) {
  const mark = (type, label, isSet) =>
    button("mark", { type, unit: unit.unit }, { ariaPressed: String(isSet), ariaLabel: `${unit.unit}: ${text(label)} (${title(type)})`, title: title(type), disabled: !isOpen }, text(label));
  const heard = unit.last_turn ? unit.last_heard && text("heard", ago.heard) : text("unheard");
  const air = { className: isLow ? "low" : "", ariaLabel: `${unit.unit}: ${text("air")} ${unit.air ?? ""}`, disabled: !isOpen };
  return element("tr", { className: rank(unit) ? "" : "urgent", data: { key: unit.unit } },
    element("th", { scope: "row" },
      button("traffic", { unit: unit.unit }, { title: text("showTraffic") }, unit.unit), " ", unit.names.join(", "), " ", status(unit.status),
      element("small", { className: "position", title: join(unit.position, unit.task) }, unit.position ?? unit.task), small(heard)),
    element("td", {}, mark("unit.inside", "in", unit.inside === true), mark("unit.outside", "outOf", unit.inside === false),
      unit.inside ? element("small", {}, bold(ago.side)) : small(ago.side)),
    element("td", {}, button("add", { type: "air.reported", unit: unit.unit }, air, unit.air ?? "–"), small(ago.air)),
    element("td", { className: isAwaited ? "awaited" : "" }, mark("par.ok", "✓", unit.par === "ok"), mark("par.short", "✕", unit.par === "short"),
      small(isAwaited ? text("awaited") : ago.par)));
}

function showRollCall({ command, roll_call: call, alerts }) {
  const runs = call?.unanswered.length > 0;
  $("#roll-call").classList.toggle("due", runs || alerts.some((alert) => alert.type === "alert.par_due"));
  fill($("#roll-call"), [
    span(`${text("command")}: `, button("add", { type: "command.taken" }, { disabled: !board.isOpen }, bold(command ?? text("nobody")))),
    runs ? span(bold(text("rollCallRuns", since(call.time)).replace(" ()", "")), " ", call.unanswered.join(", ")) : call && small(text("lastRollCall", clock(call.time))),
    board.isOpen && (runs ? button("endRollCall", { event: call.id }, {}, text("endRollCall")) : button("mark", { type: "par.requested" }, {}, text("startRollCall"))),
  ]);
}

on("state", (state) => {
  const inside = state.units.filter((unit) => unit.inside).length;
  fill($("#inside"), [inside > 0 && text("unitsInside", inside)]);
  showRollCall(state);
  // Rows keep their order while the pointer is on them, or the next click would hit another unit.
  const shown = $("#units").matches(":hover") ? [...$("#units tbody").children].map((tr) => tr.dataset.key) : null;
  const order = shown ? (unit) => shown.indexOf(unit.unit) >>> 0 : rank;
  fillRows($("#units tbody"), state.units.toSorted((a, b) => order(a) - order(b)).map((unit) => standing(unit, state)), unitRow);
  fillRows($("#speakers"), state.units.map((unit) => unit.unit), option);
});

actions.mark = ({ type, unit }) => correct({ action: "add", type, unit, time: nowAsTime() }, join(unit, title(type)));
actions.endRollCall = ({ event }) => correct({ action: "close", event }, title("par.closed"));
