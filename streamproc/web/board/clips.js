// Plays a turn's sound from the transcript, an event's sheet and an emergency's banner.
import { missionPath } from "./api.js";
import { actions, button } from "./dom.js";
import { notify } from "./notice.js";
import { slots } from "./store.js";
import { text } from "./texts.js";

const player = new Audio();
let playing = null;

const isPlaying = (clip) => String(clip === playing);
const buttons = () => document.querySelectorAll('[data-action="play"]');

function setPlaying(clip) {
  playing = clip;
  for (const control of buttons()) control.ariaPressed = isPlaying(control.dataset.clip);
}

function playButton(mission, id, hasSound) {
  if (!hasSound) return null;
  const clip = missionPath(mission, "clips", id);
  return button("play", { clip }, { ariaLabel: text("play"), title: text("play"), ariaPressed: isPlaying(clip) });
}

for (const slot of Object.values(slots)) slot.push(playButton);

actions.play = ({ clip }) => {
  player.pause();
  setPlaying(clip === playing ? null : clip);
  if (!playing) return;
  player.src = clip;
  // A press on another clip aborts this one, and `onerror` tells of a real failure.
  player.play().catch(() => {});
};
player.onended = () => setPlaying(null);
player.onerror = () => {
  setPlaying(null);
  notify(text("noClip"), { failed: true });
};
