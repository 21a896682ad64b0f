// What the page knows. The panels draw from it, and are told when it changes.

export const NO_STATE = {
  victims: {}, units: [], tasks: [], findings: [], questions: [], requests: [], alerts: [], benchmarks: [], corrections: [],
};

// `state` is what the panels show: the `present` one, unless a `past` one has been put before it.
export const board = {
  mission: "",
  missions: [],
  present: NO_STATE,
  past: null,
  get state() {
    return this.past ?? this.present;
  },
  get isOpen() {
    return Boolean(this.mission) && !this.present.closed && !this.past;
  },
};

// The topics are `mission` (another was chosen), `state` (also once a second, as things age),
// `link` (its standing), and each field of the server's news, such as `radio` and `overview`.
const listeners = {};
export const on = (topic, listener) => (listeners[topic] ??= []).push(listener);
export const tell = (topic, content) => listeners[topic]?.forEach((listener) => listener(content));

// With null, the board returns to the present.
export function showPast(state) {
  board.past = state;
  tell("state", board.state);
}

// Other modules add controls here: functions from (mission, turn id, whether it has sound) to a node.
export const slots = { line: [], event: [], emergency: [] };
export const slotted = (name, ...about) => slots[name].map((control) => control(...about));
