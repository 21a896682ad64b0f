// The radio log, and searching it.
import { missionPath, request } from "./api.js";
import { $, actions, fill, option } from "./dom.js";
import { Page } from "./page.js";
import { closeSheets } from "./sheet.js";
import { board, on } from "./store.js";
import { text } from "./texts.js";

const AROUND = 20;
const filter = $("#filter");
const log = new Page($("#transcript"), () => ($("#latest").hidden = log.follows));
const results = new Page($("#results"));
const quoted = new Map();

export const loadedTurns = () => [...log.lines.values(), ...results.lines.values()].map((line) => line.turn);
export const turnOf = (id) => loadedTurns().find((turn) => turn.turn === id) ?? quoted.get(id);
export const keepTurn = (turn) => quoted.set(turn.turn, turn);

const query = () => [...new FormData(filter)].filter(([, value]) => value.trim());

// Gives nothing if the reader has turned to another mission, or another search, meanwhile.
async function load(page, bounds) {
  const path = () => `${missionPath(board.mission, "lines")}?${new URLSearchParams([...(page === results ? query() : []), ...Object.entries(bounds)])}`;
  const asked = path();
  const answer = await request(asked);
  return asked === path() ? answer : null;
}

// Calls that come while `work` runs are answered by one more run. A failed one shows as a lost link.
function unhurried(work) {
  let [runs, again] = [false, false];
  return async () => {
    if ((again = runs)) return;
    runs = true;
    do await work((again = false)).catch(() => {});
    while (again);
    runs = false;
  };
}

const search = unhurried(async () => {
  const answer = query().length && (await load(results, { latest: Math.max(results.lines.size, 60) }));
  if (!answer) return;
  const kept = new Set(answer.lines.map((line) => line.place));
  if (results.places.some((place) => place > answer.lines[0]?.place && !kept.has(place)) || !answer.found) results.clear();
  results.earlier = answer.found - new Set([...kept, ...results.places]).size;
  results.add(answer.lines);
  fill(filter.querySelector("button"), [`${text("matches", answer.found)} ✕`]);
});

// A correction can change any line, and a lost link can have hidden any change.
const reload = unhurried(async () => {
  const runs = Map.groupBy(log.places, (place, index) => place - index);
  for (const run of runs.values()) log.add((await load(log, { before: run.at(-1) + 1, latest: run.length }))?.lines ?? []);
});

function filterAnew() {
  $("#found").hidden = filter.querySelector("button").hidden = !query().length;
  results.clear();
  search();
}

function offer(control, everything, names) {
  const { value } = control;
  fill(control, [option("", text(everything)), ...[...new Set([...names, value])].filter(Boolean).map((name) => option(name))]);
  control.value = value;
}

// Lines are drawn again when this changes.
const look = () => `${board.isOpen} ${board.present.timezone}`;
let drawnFor;

on("radio", ({ lines, more, channels }) => {
  const isFirst = !log.lines.size;
  const oldest = log.places[0] ?? 0;
  if (isFirst) drawnFor = look();
  log.add(lines.filter((line) => line.place >= oldest));
  if (more && !isFirst) reload();
  search();
  offer(filter.channel, "allChannels", channels);
  filter.channel.hidden = !channels.length;
});

on("state", (state) => {
  offer(filter.unit, "allUnits", state.units.map((unit) => unit.unit));
  if (drawnFor === (drawnFor = look())) return;
  for (const page of [log, results]) page.add([...page.lines.values()], { anew: true });
});

on("mission", () => {
  log.clear();
  quoted.clear();
  filter.reset();
  filter.channel.hidden = true;
});

filter.oninput = filterAnew;
filter.onsubmit = (submitted) => submitted.preventDefault();
filter.onreset = () => setTimeout(filterAnew);
$("#latest").onclick = () => log.toEnd();
$("#show-frames").checked = localStorage.frames === "true";
$("#show-frames").onchange = () => $("#radio").classList.toggle("frames", (localStorage.frames = $("#show-frames").checked));
$("#show-frames").onchange();

actions.earlier = async ({ place }) => {
  const page = query().length ? results : log;
  const answer = await load(page, { before: place });
  if (!answer) return;
  page.follows = false;
  if (page === results) results.earlier = answer.earlier;
  page.add(answer.lines);
  page.box.focus({ preventScroll: true });
};

actions.context = async ({ place }) => {
  const answer = await load(log, { before: Number(place) + AROUND, latest: 2 * AROUND });
  if (!answer) return;
  closeSheets();
  filter.reset();
  log.add(answer.lines);
  log.point(Number(place));
};

actions.traffic = ({ unit }) => {
  filter.unit.value = filter.unit.value === unit ? "" : unit;
  filterAnew();
  $("#radio").scrollIntoView({ block: "nearest" });
};
