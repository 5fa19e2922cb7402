import { START, drawMovable } from "./board.js";
import { $, api, onSubmit, toast } from "./common.js";
import { noteState, showDisputes } from "./disputes.js";
import { follow, showLive } from "./live.js";
import { showMatches } from "./matches.js";
import { showSetUp } from "./setup.js";

const HOLD = 1000;
const TABS = { live: () => {}, disputes: showDisputes, setup: showSetUp, matches: showMatches };
const asked = new URLSearchParams(location.hash.slice(1));
let tab = Object.hasOwn(TABS, asked.get("tab")) ? asked.get("tab") : "live";
let session = await api("session"), unlocking = false, state = null;
// The earlier match whose verdicts a link asked for, until another tab is opened.
const pastId = Number(asked.get("match"));
let past = pastId ? { id: pastId, names: (await api(`matches/${pastId}`)).names } : undefined;

function open(name) {
  const locked = !session.director && (unlocking || name === "disputes" || name === "setup");
  const virtual = session.director && session.virtual;
  tab = name;
  for (const button of document.querySelectorAll("[data-tab]")) {
    button.classList.toggle("current", button.dataset.tab === name);
    $(button.dataset.tab).hidden = locked || button.dataset.tab !== name;
  }
  $("login").hidden = !locked;
  $("buttons").hidden = $("lock").hidden = !session.director;
  $("unlock").hidden = session.director;
  $("virtual").hidden = $("display").hidden = !virtual;
  $("board").hidden = virtual;
  if (!locked) TABS[name](past);
}

let laying = Promise.resolve();
function showVirtual(board) {
  drawMovable($("virtual-board"), board, {}, layVirtual);
}
function layVirtual(board) {
  laying = laying.then(() => api("virtual", { board })).catch(() => {});
}

async function refreshSession() {
  session = await api("session");
  unlocking = false;
  if (session.director && session.virtual) showVirtual((await api("virtual")).board);
  open(tab);
}

for (const button of document.querySelectorAll("[data-tab]")) {
  button.onclick = () => { unlocking = false; past = undefined; open(button.dataset.tab); };
}
for (const button of document.querySelectorAll("[data-press]")) {
  let since = null;
  button.oncontextmenu = (event) => event.preventDefault();
  button.onpointerdown = (event) => (since = event.timeStamp);
  button.onclick = async (event) => {
    const held = since !== null && event.timeStamp - since >= HOLD;
    since = null;
    await laying; // the move must be under the camera before the turn is ended
    await api("press", { buttons: [button.dataset.press], held });
  };
}
$("reset").onclick = () => { showVirtual(START); layVirtual(START); };
$("unlock").onclick = () => { unlocking = true; open(tab); };
$("lock").onclick = () => api("logout", {}).then(refreshSession);
onSubmit($("login"), async ({ pin }) => {
  await api("login", { pin: pin.value }).finally(() => (pin.value = ""));
  toast("");
  await refreshSession();
});
addEventListener("locked", refreshSession);
addEventListener("open-tab", ({ detail }) => open(detail.tab));

follow((next) => {
  const moved = !state || ["match", "phase", "player"].some((key) => state[key] !== next[key]);
  state = next;
  showLive(state);
  noteState(state);
  for (const label of document.querySelectorAll("[data-name]")) label.textContent = state.names[label.dataset.name];
  if (session.virtual) $("display").src = `api/display.png?${performance.now()}`;
  if (moved && !$("disputes").hidden) showDisputes(past);
});

const pin = asked.get("pin");
history.replaceState(null, "", location.pathname);
if (pin) await api("login", { pin }).catch(() => {});
await refreshSession();
