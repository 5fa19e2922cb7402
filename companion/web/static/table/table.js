// The table's page: its tabs, and who may see them. The address holds the tab, for a reload.

/** @import { LiveState, Session } from "api/table" */
import { api } from "../common/api.js";
import { part, parts } from "../common/dom.js";
import { onLogin } from "../common/forms.js";
import { place, route } from "../common/router.js";
import { follow } from "../common/stream.js";
import { tellTime } from "../common/time.js";
import { showActions } from "./actions.js";
import { showDelay } from "./broadcast.js";
import { watchCamera } from "./camera.js";
import { followDisputes, openDisputes } from "./disputes.js";
import { closeFirstStart, openFirstStart } from "./first_start.js";
import { showKeys } from "./keys.js";
import { showLive } from "./live.js";
import { showMatches } from "./matches.js";
import { followNewMatch, openNewMatch } from "./new_match.js";
import { showReports } from "./reports.js";
import { SILENCE } from "./spectators.js";
import { showVirtual } from "./virtual.js";

/** @type {Session} */
let session = { director: false, virtual: false };
/** @type {LiveState | null} */
let state = null;

const atVirtualTable = () => session.director && session.virtual;
const FOR_DIRECTOR = ["disputes", "setup", "first-start"];
/** @type {Record<string, string>} */
const UNDER = { "first-start": "setup" };
/** @type {Record<string, () => unknown>} */
const TABS = {
  live: () => {},
  "new-match": () => openNewMatch(session.director),
  disputes: () => openDisputes(place()),
  setup: () => Promise.all([watchCamera(), showReports()]),
  "first-start": openFirstStart,
  matches: showMatches,
};

function open(unlocking = false) {
  const asked = place().get("tab") ?? "";
  const tab = Object.keys(TABS).includes(asked) ? asked : "live";
  const locked = !session.director && (unlocking || FOR_DIRECTOR.includes(tab));
  for (const name of Object.keys(TABS)) part(name).hidden = locked || name !== tab;
  for (const button of parts("[data-tab]")) {
    button.classList.toggle("current", button.dataset.tab === (UNDER[tab] ?? tab));
  }
  if (part("first-start").hidden) closeFirstStart();
  part("login").hidden = !locked;
  document.body.classList.toggle("unlocked", session.director);
  document.body.classList.toggle("virtual", atVirtualTable());
  if (state) show(state);
  if (!locked) return TABS[tab]();
}

/** @param {LiveState} now */
function show(now) {
  state = now;
  showLive(now, false);
  showActions(now, atVirtualTable());
  showKeys(now);
  showDelay(now, session.director);
  followNewMatch(now);
  followDisputes(now);
  if (atVirtualTable()) showVirtual(now);
  part("free").hidden = !now.free || !now.match;
  part("new-box").hidden = now.match !== 1;
  for (const label of parts("[data-name]")) {
    label.textContent = now.names[Number(label.dataset.name)];
  }
}

async function refreshSession() {
  const was = session.director;
  session = await api("session");
  if (session.director !== was) reconnect(); // the director's view has no delay
  await open();
}

for (const button of parts("[data-tab]")) {
  button.onclick = () => {
    history.pushState(null, "", `#tab=${button.dataset.tab}`);
    scrollTo(0, 0);
    return open();
  };
}
for (const button of parts(".unlock")) button.onclick = () => open(true);
part("lock").onclick = () => api("logout", {}).then(refreshSession);
onLogin(refreshSession);
addEventListener("locked", refreshSession);
addEventListener("hashchange", () => scrollTo(0, 0));

/**
 * @param {LiveState} now
 * @param {boolean} newConnection The table may have been restarted since the last.
 */
function take(now, newConnection) {
  const first = !state;
  show(now);
  if (newConnection && session.director) tellTime();
  if (first && !part("disputes").hidden) open();
}

const reconnect = follow("events", take, SILENCE);
route(refreshSession);
