import { START, drawMovable } from "./board.js";
import { $, api, element, moveParts, onSubmit, toast } from "./common.js";

let state = null, edited = null;
export const noteState = (next) => (state = next);

async function act(path, body, done) {
  await api(path, body);
  toast(done);
  await showDisputes();
}

function showRuling(ruling, match, names, latest) {
  $("dispute").hidden = false;
  $("dispute-title").textContent = `${names[ruling.player]} rolled ${ruling.dice?.join("-") ?? ""}: ${ruling.text}`;
  $("dispute-reason").textContent = ruling.reason ?? "";
  for (const when of ["before", "after"]) {
    $(when).href = $(when).firstChild.src = `api/matches/${match}/pictures/${ruling[when] ?? ruling.after - 1}.jpg`;
  }
  $("stand").hidden = $("overrule").hidden = !(latest && ruling.flagged && match === state.match && state.flag);
  $("rewind").hidden = !ruling.can_rewind;
  $("rewind").onclick = () => confirm("Later moves of this game are taken back. The same dice will follow.")
    && act("rewind", { game: ruling.game, turn: ruling.turn }, "Rewound. Put the checkers back as in the first picture.");
}

export async function showDisputes(past) {
  if (!state) return;
  const match = past?.id ?? state.match, names = past?.names ?? state.names;
  const rulings = (await api(`matches/${match}/rulings`)).reverse();
  const newest = rulings.find((ruling) => !ruling.director);
  $("dispute").hidden = true;
  if (newest) showRuling(newest, match, names, true);
  $("rulings").replaceChildren(...rulings.map((ruling) => {
    if (ruling.director) return element("li", "note", `The director ${ruling.director}`);
    const button = element("button", "", element("span", "number", `${ruling.game}.${ruling.turn}`), ...moveParts(ruling, names));
    button.onclick = () => { showRuling(ruling, match, names, ruling === newest); scrollTo(0, 0); };
    return element("li", "", button);
  }));
  if (!rulings.length) $("rulings").append(element("li", "note", "No move has been judged yet."));
  $("position").hidden = match !== state.match;
  $("roll").hidden = match !== state.match || !state.real_dice;
  $("clock").hidden = match !== state.match || !state.clock;
}

$("stand").onclick = () => act("settle", { stands: true }, "The move stands.");
$("overrule").onclick = () => act("settle", { stands: false }, "The box is overruled.");
$("position").ontoggle = () => {
  edited = state.board ?? START;
  drawMovable($("editor"), edited, { light: state.light }, (board) => (edited = board));
};
$("set-position").onclick = () => act("position", { board: edited }, "The position is set.");
onSubmit($("clock"), ({ player, reserve }) => {
  const [minutes, seconds] = reserve.value.split(":").map(Number);
  act("clock", { player: Number(player.value), reserve: minutes * 60 + seconds }, "The clock is set.");
});
onSubmit($("roll"), ({ first, second }) => act("roll", { dice: [first.value, second.value].map(Number) }, "The roll is set."));
