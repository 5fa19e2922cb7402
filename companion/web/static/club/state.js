// What the club has last said, and who is looking.

/** @import { ClubUpdate, Overview, OwnPage, TableView } from "api/club" */
import { follow } from "../common/stream.js";

const SILENCE = 40_000; // the club says something every 15 seconds
const DARKEST = 0.3; // the luminance that text needs on the page's dark ground

export const state = {
  /** Nothing is drawn until the club has been `heard`. */
  club: /** @type {Overview} */ ({}),
  heard: false,
  /** @type {ClubUpdate["boards"]} */
  boards: {},
  director: false,
  /** On this connection: the server may have been restarted since the last. */
  toldTime: false,
  /** @type {OwnPage | null} */
  me: null,
};

/** @param {string} colour As #rrggbb. A dark one is lightened until it can be read. */
function legible(colour) {
  let levels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  const luminance = () =>
    [0.2126, 0.7152, 0.0722].reduce((sum, part, at) => sum + part * (levels[at] / 255) ** 2.2, 0);
  while (luminance() < DARKEST) levels = levels.map((level) => level + (255 - level) * 0.05);
  return `rgb(${levels.map(Math.round).join(", ")})`;
}

export const clubName = () => state.club.name || "Backgammon club";

/**
 * @param {() => unknown} onClub
 * @param {(tables: string[]) => unknown} onBoards
 */
export function followClub(onClub, onBoards) {
  /**
   * @param {ClubUpdate} update
   * @param {boolean} first
   */
  function take({ club, boards }, first) {
    state.boards = { ...(first ? {} : state.boards), ...boards };
    state.toldTime &&= !first;
    if (club) {
      Object.assign(state, { club, heard: true });
      document.title = clubName();
      document.documentElement.style.setProperty("--club", club.colour && legible(club.colour));
      onClub();
    }
    onBoards(Object.keys(boards));
  }
  follow("stream", take, SILENCE);
}

export const redraw = () => dispatchEvent(new Event("redraw"));

/**
 * @param {number} event
 * @param {string} key
 */
export const tableOf = (event, key) =>
  state.club.tables.find(({ match }) => match?.event === event && match.key === key);

/**
 * In the order of the match's names; null before it has begun.
 * @param {TableView} table
 */
export function liveScore({ id, match }) {
  const live = state.boards[id];
  if (!live || !match) return null;
  const swapped = live.names[0] === match.names[1] || live.names[1] === match.names[0];
  return swapped ? [live.score[1], live.score[0]] : live.score;
}

/**
 * Runs one redraw at a time, and another if it was asked for meanwhile.
 * @param {() => Promise<unknown>} draw
 */
export function inTurn(draw) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      const attempt = draw();
      attempt.finally(() => {}); // so that a failure is still reported
      await attempt.catch(() => {});
    }
    running = false;
  };
}
