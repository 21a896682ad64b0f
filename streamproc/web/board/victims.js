// The people, their totals, and the question that would make the total exact.
import { correct } from "./corrections.js";
import { $, actions, bold, button, element, fill, fillRows, small, span } from "./dom.js";
import { placeOf, row, status } from "./matters.js";
import { board, on } from "./store.js";
import { text, title } from "./texts.js";
import { aged, clock, nowAsTime } from "./time.js";

export const COLOURS = ["red", "yellow", "green", "black"];
const MAX_CHOICES = 4;

const badges = (counts, withNumbers) =>
  COLOURS.filter((colour) => counts?.[colour]).map((colour) =>
    element("span", { className: `colour ${colour}` }, withNumbers && `${counts[colour]} `, text(colour)));

export const report = (finding) =>
  element("div", {}, bold(finding.what ?? "?", finding.count > 1 && ` × ${finding.count}`), span(placeOf(finding)), small(finding.unit, clock(finding.time)));

const personRow = (person) =>
  row(person, person.cleared_by ? "settled" : "",
    span(bold(person.what ?? "?", " "), placeOf(person)), span(badges(person.triage), " ", bold(`× ${person.count ?? "?"}`)),
    span(status(person.cleared_by ? "withdrawn" : person.doubtful ? "doubtful" : person.condition), " ", small(person.unit, person.reports > 1 && text("reports", person.reports))),
    small(person.age));

// One at a time: an answer may settle the others too.
function question(people, { at_least: least, at_most: most }) {
  const ask = (key, heading, reports, answers) =>
    element("div", { className: "doubt", data: { key } }, bold(text(heading)), element("div", { className: "pair" }, reports.map(report)), element("div", { className: "pair" }, answers));
  const doubted = people.find((person) => person.doubtful && !person.cleared_by);
  if (!doubted) {
    const counts = most - least < MAX_CHOICES ? Array.from({ length: most - least + 1 }, (_, more) => least + more) : [least, most];
    return ask("total", "howMany", [], counts.map((count) => button("total", { count }, {}, count)));
  }
  const earlier = people.find((person) => person.id === doubted.possibly_same_as);
  const answer = (label, sameAs) => button("settle", { event: doubted.id, sameAs, label }, {}, text(label));
  return earlier
    ? ask(doubted.id, "samePerson", [earlier, doubted], [answer("same", earlier.id), answer("distinct", doubted.id)])
    : ask(doubted.id, "reallyVictim", [doubted], [answer("countIt", doubted.id), answer("dismiss")]);
}

on("state", ({ victims, findings }) => {
  const { at_least: least = 0, at_most: most = 0, uncounted } = victims;
  const people = findings.filter((finding) => finding.kind === "victim");
  fill($("#victims"), [`${text("victims")}: ${least}${most > least ? `–${most}` : ""}${uncounted ? "+" : ""}`]);
  $("#victims").classList.toggle("some", most > 0);
  fill($("#triage"), badges(victims, true));
  fill($("#doubts"), [most > least && board.isOpen && question(people, victims)]);
  fillRows($("#people"), people.toReversed().map(aged), personRow);
});

actions.settle = ({ event, sameAs, label }) => correct({ action: sameAs ? "correct" : "dismiss", event, same_as: sameAs }, text(label));
actions.total = ({ count }) => correct({ action: "add", type: "victims.total", count, time: nowAsTime() }, `${title("victims.total")}: ${count}`);
