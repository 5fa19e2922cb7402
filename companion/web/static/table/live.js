import { drawBoard } from "./board.js";
import { $, element, moveParts, toast } from "./common.js";

export function follow(onState, delay = 0) {
  const source = new EventSource(`api/events?delay=${delay}`);
  source.onopen = () => toast("");
  source.onmessage = (event) => event.data !== "null" && onState(JSON.parse(event.data));
  source.onerror = () => {
    source.close();
    toast("No connection to the table. Trying again.", 0);
    setTimeout(() => follow(onState, delay), 2000);
  };
}

const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

function playerCard(state, player) {
  const active = state.waiting_for === player, { clock } = state;
  const time = clock && minutes(clock.reserves[player]) + (active && clock.delay ? ` +${clock.delay}` : "");
  return element("div", active ? "player active" : "player",
    element("span", player === state.light ? "chip light" : "chip dark"),
    element("span", "name", state.names[player], time && element("small", "", time)),
    element("strong", "", state.score[player]));
}

export function showLive(state) {
  const { names, message, flag, player } = state;
  const kind = state.length ? `Match to ${state.length}` : "Money play";
  const notes = [kind, `game ${state.game}`, state.crawford && "Crawford", !state.camera && "no camera"];
  $("players").replaceChildren(playerCard(state, 0), playerCard(state, 1),
    element("p", "hint", notes.filter(Boolean).join(" · ")));
  drawBoard($("board"), state.board, { ...state, player, marked: flag?.points });
  $("message").replaceChildren(element("strong", "", message?.title), element("span", "", message?.text));
  $("message").classList.toggle("alarm", Boolean(message?.alarm));
  $("moves").replaceChildren(...state.moves.map((move) => element("li", "", ...moveParts(move, names))).reverse());
}
