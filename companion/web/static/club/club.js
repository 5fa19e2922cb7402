import { $, api, element } from "./common.js";
import { directorPage, notes } from "./director.js";
import { eventPage, eventsPage } from "./event.js";
import { boardsPage, nowPage, showLive } from "./floor.js";
import { playerPage, playersPage, recordPage, seasonPage } from "./players.js";
import { follow, inTurn, state } from "./state.js";

const PAGES = {
  now: nowPage, events: eventsPage, event: eventPage, boards: boardsPage, players: playersPage,
  player: playerPage, record: recordPage, season: seasonPage, director: directorPage,
};
const TABS = { event: "events", player: "players", record: "players" };
const STILL = ["record", "director"]; // results coming in do not disturb these
let shown = null;

const redraw = inTurn(async () => {
  if (!state.club) return;
  const { hash } = location, [name, ...rest] = hash.slice(1).split("/"), page = Object.hasOwn(PAGES, name) ? name : "now";
  state.director = (await api("session")).director;
  $("notes").replaceChildren(...await notes());
  const key = JSON.stringify([hash, state.director, page === "director" && state.club.tables.map((t) => [t.name, t.box, t.state])]);
  if (STILL.includes(page) && key === shown?.key) return;
  for (const tab of document.querySelectorAll("nav a")) tab.classList.toggle("current", tab.hash === `#${TABS[page] ?? page}`);
  const children = await PAGES[page](decodeURIComponent(rest.join("/")));
  const view = $("view"), same = hash === shown?.hash, focused = document.activeElement;
  const offsets = [...view.querySelectorAll(".scroller")].map((node) => node.scrollLeft);
  view.replaceChildren(...element("div", "", ...children).childNodes);
  if (same) view.querySelectorAll(".scroller").forEach((node, index) => (node.scrollLeft = offsets[index]));
  else scrollTo(0, 0);
  if (view.contains(focused)) focused.focus();
  shown = { hash, key };
  showLive();
});

const pin = new URLSearchParams(location.hash.slice(1)).get("pin");
if (pin) {
  history.replaceState(null, "", location.pathname);
  await api("login", { pin }).catch(() => {});
}
for (const name of ["hashchange", "locked", "redraw"]) addEventListener(name, redraw);
follow(redraw, showLive);
