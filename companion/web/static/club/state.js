// What the club has last said, and who is looking.

import { follow } from "../common/stream.js";

export const state = { club: null, boards: {}, director: false, me: null };
const SILENCE = 40_000; // the club says something every 15 seconds

export function followClub(onClub, onBoards) {
  follow("stream", ({ club, boards }, first) => {
    state.boards = { ...(first ? {} : state.boards), ...boards };
    if (club) onClub((state.club = club));
    onBoards(Object.keys(boards));
  }, SILENCE);
}

export const redraw = () => dispatchEvent(new Event("redraw"));

// The score at a table, in the order of the match's names; null before it has begun.
export function liveScore({ id, match }) {
  const live = state.boards[id];
  if (!live || !match) return null;
  const swapped = live.names[0] === match.names[1] || live.names[1] === match.names[0];
  return swapped ? [live.score[1], live.score[0]] : live.score;
}

// Runs one redraw at a time, and another if it was asked for meanwhile.
export function inTurn(redraw) {
  let running = false, again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      const attempt = redraw();
      attempt.finally(() => {}); // so that a failure is still reported
      await attempt.catch(() => {});
    }
    running = false;
  };
}
