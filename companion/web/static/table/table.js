// The table's page: its tabs, and who may see them. The address holds the tab, for a reload.

/** @import { LiveState, Session } from "api/table" */
import { api } from "../common/api.js";
import { part, parts } from "../common/dom.js";
import { onLogin } from "../common/forms.js";
import { place, route } from "../common/router.js";
import { follow } from "../common/stream.js";
import { watchCamera } from "./camera.js";
import { followDisputes, openDisputes } from "./disputes.js";
import { showKeys } from "./keys.js";
import { showLive } from "./live.js";
import { showMatches } from "./matches.js";
import { followNewMatch, openNewMatch } from "./new_match.js";
import { openVirtual, showVirtual } from "./virtual.js";

/** @type {Session} */
let session = { director: false, virtual: false };
/** @type {LiveState | null} */
let state = null;

const atVirtualTable = () => session.director && session.virtual;
const FOR_DIRECTOR = ["disputes", "setup"];
/** @type {Record<string, () => unknown>} */
const TABS = {
  live: () => atVirtualTable() && openVirtual(),
  "new-match": () => openNewMatch(session.director),
  disputes: () => openDisputes(place()),
  setup: watchCamera,
  matches: showMatches,
};

function open(unlocking = false) {
  const asked = place().get("tab") ?? "";
  const tab = Object.keys(TABS).includes(asked) ? asked : "live";
  const locked = !session.director && (unlocking || FOR_DIRECTOR.includes(tab));
  for (const button of parts("[data-tab]")) {
    button.classList.toggle("current", button.dataset.tab === tab);
    part(button.dataset.tab ?? "").hidden = locked || button.dataset.tab !== tab;
  }
  part("login").hidden = !locked;
  document.body.classList.toggle("unlocked", session.director);
  document.body.classList.toggle("virtual", atVirtualTable());
  if (state) show(state);
  if (!locked) return TABS[tab]();
}

/** @param {LiveState} now */
function show(now) {
  state = now;
  showLive(now);
  showKeys(now);
  followNewMatch(now);
  followDisputes(now);
  if (atVirtualTable()) showVirtual(now);
  part("free").hidden = !now.free;
  for (const label of parts("[data-name]")) {
    label.textContent = now.names[Number(label.dataset.name)];
  }
}

async function refreshSession() {
  session = await api("session");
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

follow("events", (/** @type {LiveState} */ now) => {
  const first = !state;
  show(now);
  if (first && !part("disputes").hidden) open();
});
route(refreshSession);
