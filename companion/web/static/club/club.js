// The club's page: which part the address names, drawn again at every change.

import { api } from "../common/api.js";
import { element, link, part, parts } from "../common/dom.js";
import { route } from "../common/router.js";
import { tellTime } from "../common/time.js";
import { deskPage } from "./desk.js";
import { directorPage, notes } from "./director.js";
import { eventPage } from "./event.js";
import { eventsPage } from "./events.js";
import { boardsPage, nowPage, showLive } from "./floor.js";
import { keepFocus } from "./focus.js";
import { linksPage } from "./links.js";
import { fetchMe, headline, mePage, signIn } from "./me.js";
import { playerPage, playersPage, recordPage } from "./players.js";
import { herePage } from "./presence.js";
import { seasonPage } from "./season.js";
import { clubName, followClub, inTurn, state } from "./state.js";

/** @type {Map<string, (which: string) => unknown[] | Promise<unknown[]>>} */
const PAGES = new Map(
  Object.entries({
    now: nowPage,
    events: eventsPage,
    event: eventPage,
    desk: deskPage,
    boards: boardsPage,
    players: playersPage,
    player: playerPage,
    record: recordPage,
    season: seasonPage,
    director: directorPage,
    me: () => mePage(state.me),
    here: herePage,
    links: linksPage,
    more: morePage,
  }),
);
/** @type {Record<string, string>} */
const UNDER = { event: "events", desk: "events", here: "director", links: "director" };
const LOCKED = ["desk", "here", "links"];
const STILL = ["record", "director", "links"]; // results coming in do not disturb these
const HOTSPOT_FULL =
  "The club's Wi-Fi is full, and may turn phones and tables away. Leave it if you are only watching.";
const TABS = 3; // and More
/** @type {{ hash: string, key: string } | null} */
let shown = null;

/** Those that matter most to whoever is looking first. */
function sections() {
  const own = [state.me && "Me", "Now", state.director && "Director"].filter(Boolean);
  return [...new Set([...own, "Events", "Season", "Players", "Boards", "Director"])].map(String);
}

/** @param {string} name */
const sectionLink = (name, className = "") => link(name, `#${name.toLowerCase()}`, className);

function morePage() {
  const links = sections()
    .slice(TABS)
    .map((name) => sectionLink(name, "button"));
  return [element("div", "narrow stack", ...links, link("View for a TV", "tv", "button"))];
}

/** @param {string} page */
function showTabs(page) {
  const names = [...sections().slice(0, TABS), "More"];
  if (part("tabs").textContent !== names.join("")) {
    part("tabs").replaceChildren(...names.map((name) => sectionLink(name)));
  }
  const at = names.findIndex((name) => name.toLowerCase() === (UNDER[page] ?? page));
  parts("#tabs a").forEach((tab, index) => {
    const current = index === (at < 0 ? TABS : at);
    tab.classList.toggle("current", current);
    tab.ariaCurrent = current ? "page" : "false";
  });
}

/**
 * A bracket stays where it was pushed; a new one opens at the round in play.
 * @param {unknown[]} children
 * @param {boolean} same
 */
function replaceView(children, same) {
  const offsets = new Map(parts(".scroller").map((node) => [node.dataset.name, node.scrollLeft]));
  part("view").replaceChildren(...element("div", "", ...children).childNodes);
  for (const node of parts(".scroller")) {
    const kept = same ? offsets.get(node.dataset.name) : undefined;
    node.scrollLeft = kept ?? Number(node.dataset.opensAt ?? 0);
  }
  if (!same) scrollTo(0, 0);
}

const redraw = inTurn(async () => {
  if (!state.heard) return;
  const { hash } = location;
  const [name, ...rest] = hash.slice(1).split("/");
  // Every phone comes here at every change, so only one that may be the director's asks if it is.
  const mayDirect = !shown || localStorage.directs || name === "director";
  const session = mayDirect ? api("session") : { director: false };
  [{ director: state.director }, state.me] = await Promise.all([session, fetchMe()]);
  let page = PAGES.has(name) ? name : state.me ? "me" : "now";
  if (LOCKED.includes(page) && !state.director) page = "director";
  if (state.director && !state.toldTime) {
    state.toldTime = true;
    await tellTime();
  }
  const full = state.club.network.hotspot_full && element("p", "problem", HOTSPOT_FULL);
  const alarms = [...(await notes()), full || ""];
  const tables = state.club.tables.map((t) => [t.name, t.box, t.state, t.match?.names]);
  const key = JSON.stringify([hash, state.director, page === "director" && tables]);
  const still = STILL.includes(page) && key === shown?.key;
  const children = still ? null : await PAGES.get(page)?.(decodeURIComponent(rest.join("/")));
  keepFocus(() => {
    part("name").textContent = clubName();
    showTabs(page);
    const { me } = state;
    part("mine").replaceChildren(me && (page === "me" || me.here) ? headline(me) : "");
    part("notes").replaceChildren(...alarms);
    if (children) replaceView(children, hash === shown?.hash);
  });
  shown = { hash, key };
  showLive();
});

/** @param {string} pin */
async function unlock(pin) {
  await api("login", { pin });
  shown = null;
}

// By the second tap of a double one, another button may have taken the first one's place.
addEventListener(
  "click",
  (event) => {
    const control = event.target instanceof Element && event.target.closest("button, .check");
    if (event.detail < 2 || !control) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
addEventListener("redraw", redraw);
addEventListener("locked", (event) => /** @type {CustomEvent} */ (event).detail.acting && redraw());
route(redraw, { pin: unlock, link: signIn }).finally(() => followClub(redraw, showLive));
