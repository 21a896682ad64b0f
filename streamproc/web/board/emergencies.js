// The banners on top. They show whichever mission is on screen.
import { isRinging, setAlarms, silence } from "./alarm.js";
import { choose } from "./connection.js";
import { $, actions, bold, button, element, fillRows, join, span } from "./dom.js";
import { placeOf } from "./matters.js";
import { board, on, slotted } from "./store.js";
import { text, title } from "./texts.js";

const STYLES = { evacuation: "", "alert.possible_mayday": "possible", "alert.possible_evacuation": "possible" };
const styleOf = (alert) => STYLES[alert.type] ?? "mayday";

function standing({ type, answered, unreported, not_out: notOut }) {
  if (type === "mayday") return text(answered ? "answered" : "unanswered");
  const heard = notOut?.filter((unit) => !unreported?.includes(unit));
  return join(unreported?.length && `${text("unreported")}: ${unreported.join(", ")}`, heard?.length && `${text("notOut")}: ${heard.join(", ")}`);
}

function banner({ alert, mission, name, isElsewhere, rings, hasSound }) {
  const unit = alert.type.endsWith("evacuation") ? "" : ` ${alert.unit ?? text("unknown")}`;
  const elsewhere = isElsewhere && `${text("mission")}: ${name ?? mission}`;
  return element("div", { className: `${styleOf(alert)} ${rings ? "ringing" : ""}`, data: { key: alert.id } },
    button("emergency", { mission, event: alert.id }, {},
      bold(`▲ ${title(alert.type)}${unit}`), span(join(alert.what, placeOf(alert))), element("i", {}, join(standing(alert), elsewhere))),
    slotted("emergency", mission, alert.turn, hasSound));
}

function show() {
  const open = board.missions.flatMap(({ mission, title: name, emergencies, with_sound: withSound }) =>
    emergencies.map(({ age_s, ...alert }) => (
      { alert, mission, name, isElsewhere: mission !== board.mission, rings: isRinging(alert), hasSound: withSound.includes(alert.turn) })));
  const rank = ({ alert }) => (alert.type === "mayday" ? 0 : styleOf(alert) === "possible" ? 2 : 1);
  setAlarms(open.map(({ alert }) => alert));
  fillRows($("#emergencies"), open.toSorted((a, b) => rank(a) - rank(b)), banner);
  $("#emergencies").classList.toggle("many", open.length > 3);
  document.title = join(open.some((entry) => rank(entry) === 0) && "MAYDAY", board.present.title ?? (board.mission || "streamproc"));
}

on("overview", show);
// A CSS animation would have the page's style worked out on every frame.
setInterval(() => $("#emergencies").classList.toggle("flash"), 500);
$("#sound").addEventListener("click", show);

// It leads to its own mission first, or the answer would be typed into the wrong one.
actions.emergency = ({ mission, event }) => {
  silence(event);
  if (mission === board.mission) return actions.event({ event });
  choose(mission);
};
