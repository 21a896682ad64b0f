import { board, on } from "./store.js";

// Set from the server's clock, and run on by a timer that no change of the device's clock moves.
let told = null;
let toldAt = 0;
// A recording's clock stands still, and so does a closed mission's.
export let clockRuns = false;
on("mission", () => ([told, clockRuns] = [null, false]));
on("now", ({ seconds, runs }) => ([told, toldAt, clockRuns] = [seconds && seconds * 1000, performance.now(), runs]));

// A time without a zone is compared, and shown, as it stands.
const isZoned = (time) => /(Z|[+-]\d\d:\d\d)$/.test(time);
export const instant = (time) => Date.parse(isZoned(time) ? time : `${time}Z`);

export const deviceZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const zone = () => board.present.timezone ?? deviceZone;

export function now() {
  if (board.past) return board.past.time && instant(board.past.time);
  return told && told + (clockRuns ? performance.now() - toldAt : 0);
}

// The mission's present moment, written as its turns write their times.
export function nowAsTime(offsetMs = 0) {
  const time = now() ? new Date(now() + offsetMs).toISOString() : undefined;
  return time && board.state.time && !isZoned(board.state.time) ? time.slice(0, -1) : time;
}

const formats = {};
// A time of 1970 came without a date, and belongs to no zone.
export function clock(time) {
  if (!time) return "";
  if (!isZoned(time) || time.startsWith("1970-")) return time.slice(11, 19);
  formats[zone()] ??= new Intl.DateTimeFormat("en-GB", { timeStyle: "medium", timeZone: zone() });
  return formats[zone()].format(new Date(time));
}

// The moment nearest to the present at which the board's clock shows `typed`.
export function timeAt(typed) {
  const ms = (shown) => Date.parse(`1970-01-01T${shown}Z`);
  const day = 86_400_000;
  return now() ? nowAsTime(((ms(typed) - ms(clock(nowAsTime())) + day * 1.5) % day) - day / 2) : undefined;
}

// An item with its age in the words that are shown, which change less often than its seconds.
export const aged = ({ age_s, ...item }) => ({ ...item, age: since(item.time) });

export function since(time) {
  if (!time || !now()) return "";
  const seconds = Math.max(0, Math.floor((now() - instant(time)) / 1000));
  if (seconds < 60) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}
