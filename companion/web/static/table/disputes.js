// The Disputes tab. Play goes on meanwhile, but only the director changes which card is shown.

/** @import { LiveState, RulingView } from "api/table" */
import { api } from "../common/api.js";
import { ask } from "../common/dialogs.js";
import { button, element, find, part, parts } from "../common/dom.js";
import { say } from "../common/refusals.js";
import { notePlace } from "../common/router.js";
import { moveParts } from "../common/words.js";
import { restoringWords, showCard, showChoices } from "./dispute_card.js";
import { showPowers } from "./powers.js";

const CHECK_EVERY = 1500; // milliseconds, while a position is being restored
/** @type {LiveState | null} */
let state = null;
/**
 * The match that is being read, which need not be the table's any more, and its card's event.
 * @type {{ match: number, names: string[], rulings: RulingView[], event: number } | null}
 */
let reading = null;
let [asked, timer] = [0, 0];

/** Those that have a card, the oldest first. */
const cards = () =>
  reading?.rulings.filter((ruling) => !(ruling.director || ruling.cube) || ruling.rewound) ?? [];

/** @param {RulingView | undefined} ruling */
function choose(ruling) {
  if (!reading || !ruling) return;
  reading.event = ruling.event;
  notePlace({ match: reading.match, event: ruling.event });
  showCard(ruling, reading.match, reading.names);
  part("restoring").textContent = "";
  show();
}

/** @param {RulingView} ruling */
function row(ruling) {
  const act = `The director ${ruling.director}`;
  if (ruling.director && !ruling.rewound) return element("li", "note", act);
  const number = element("span", "number", `${ruling.game}.${ruling.turn}`);
  if (ruling.cube) return element("li", "call", number, ...moveParts(ruling, reading?.names ?? []));
  const open = () => {
    choose(ruling);
    scrollTo(0, 0);
  };
  const words = ruling.rewound
    ? [element("span", "note", act)]
    : moveParts(ruling, reading?.names ?? []);
  const choice = button([number, ...words], open);
  choice.dataset.event = String(ruling.event);
  return element("li", "", choice);
}

/** @param {RulingView} ruling */
async function checkRestoring(ruling) {
  clearTimeout(timer);
  if (!state || part("disputes").hidden || part("restoring").hidden) return;
  const words = await restoringWords(ruling, state);
  if (ruling.event !== reading?.event) return;
  part("restoring").textContent = words;
  clearTimeout(timer);
  timer = setTimeout(() => checkRestoring(ruling), CHECK_EVERY);
}

/** Everything round the card. */
function show() {
  if (!state || !reading) return;
  const all = cards();
  const at = all.findIndex(({ event }) => event === reading?.event);
  const [ruling, later] = [all[at], all.length - 1 - at];
  const present = reading.match === state.match;
  const flag = present && all.slice(-1).pop()?.flagged ? state.flag : null;
  // Rows are only ever added, so that the list keeps its place under a finger.
  const list = part("rulings");
  list.prepend(...reading.rulings.slice(list.children.length).map(row).reverse());
  for (const [index, line] of [...list.children].reverse().entries()) {
    if (!reading.rulings[index]?.taken_back || line.matches(".taken-back")) continue;
    line.classList.add("taken-back");
    (line.querySelector("button") ?? line).append(element("span", "mark", "taken back"));
  }
  for (const choice of parts("#rulings button")) {
    choice.ariaCurrent = String(Number(choice.dataset.event) === reading.event);
  }
  part("dispute").hidden = !ruling;
  part("no-rulings").hidden = Boolean(ruling);
  part("powers").hidden = !present;
  if (!ruling) return;
  const newest = find("newest", HTMLButtonElement);
  const news = flag ? "Show the flagged move" : `${later} later: show the last`;
  newest.textContent = !present ? "Go to the present match" : later ? news : "This is the last";
  newest.disabled = present && !later;
  newest.classList.toggle("primary", Boolean(flag && later));
  newest.onclick = () =>
    present ? choose(all.slice(-1).pop()) : openDisputes(new URLSearchParams());
  for (const [id, other] of Object.entries({ earlier: all[at - 1], later: all[at + 1] })) {
    Object.assign(part(id), { disabled: !other, onclick: () => choose(other) });
  }
  part("dispute-place").textContent = `Game ${ruling.game}, turn ${ruling.turn}`;
  showChoices({ ...ruling, can_rewind: present && ruling.can_rewind }, later ? null : flag);
  part("restoring").hidden = !(ruling.rewound && present && !later && state.phase === "rolled");
  checkRestoring(ruling);
}

/** @param {number} [actedOn] That card gives way to the newest, unless another has been chosen. */
async function load(actedOn) {
  const [mine, read] = [++asked, reading];
  if (!read) return;
  const rulings = await api(`matches/${read.match}/rulings`);
  if (read !== reading) return;
  if (mine === asked || rulings.length > read.rulings.length) read.rulings = rulings;
  const chosen = cards().find(({ event }) => event === read.event);
  if (read.event === actedOn || !chosen) choose(cards().slice(-1).pop());
  else if (part("dispute").hidden) choose(chosen);
  show();
}

/**
 * @param {Promise<unknown>} sent
 * @param {string} done
 */
async function act(sent, done) {
  const card = reading?.event;
  await sent;
  say(done, 2);
  await load(card);
  scrollTo(0, 0);
}

part("stand").onclick = () => act(api("settle", { stands: true }), "The move stands.");
part("overrule").onclick = () => act(api("settle", { stands: false }), "The box is overruled.");
part("rewind").onclick = async () => {
  const ruling = cards().find(({ event }) => event === reading?.event);
  const loss = "This takes back that turn and all later ones of the game, with any doubles.";
  if (!ruling || !(await ask("Play this turn again?", [loss], "Take it back"))) return;
  return act(api("rewind", { game: ruling.game, turn: ruling.turn }), "The game is rewound.");
};
addEventListener("directed", () => load());

/** @param {URLSearchParams} place May name a `match`, and the `event` of its card. */
export async function openDisputes(place) {
  if (!state) return;
  const match = Number(place.get("match")) || state.match;
  const { names } = match === state.match ? state : await api(`matches/${match}`);
  reading = { match, names, rulings: [], event: Number(place.get("event")) };
  part("dispute").hidden = true;
  part("rulings").replaceChildren();
  showPowers(state, true);
  await load();
}

/** @param {LiveState} now */
export function followDisputes(now) {
  const [was, is] = [state, now].map((one) =>
    JSON.stringify([one?.match, one?.phase, one?.moves, one?.flag, one?.message?.title]),
  );
  state = now;
  if (part("disputes").hidden) return;
  showPowers(now);
  if (was === is) return;
  if (!reading?.event && reading?.match !== now.match) openDisputes(new URLSearchParams());
  else load();
}
