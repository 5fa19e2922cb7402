import { api } from "../common/api.js";
import { element, part } from "../common/dom.js";
import { route } from "../common/router.js";
import { directorPage, notes } from "./director.js";
import { eventPage, eventsPage } from "./event.js";
import { boardsPage, nowPage, showLive } from "./floor.js";
import { linksPage } from "./links.js";
import { fetchMe, headline, mePage, signIn } from "./me.js";
import { playerPage, playersPage, recordPage, seasonPage } from "./players.js";
import { herePage } from "./presence.js";
import { followClub, inTurn, state } from "./state.js";

const PAGES = {
  now: nowPage, events: eventsPage, event: eventPage, boards: boardsPage, players: playersPage,
  player: playerPage, record: recordPage, season: seasonPage, director: directorPage,
  me: () => mePage(state.me), here: herePage, links: linksPage,
};
const TABS = { event: "events", player: "players", record: "players", here: "director", links: "director" };
const STILL = ["record", "director", "links"]; // results coming in do not disturb these
let shown = null;

const redraw = inTurn(async () => {
  if (!state.club) return;
  const { hash } = location, [name, ...rest] = hash.slice(1).split("/");
  // Every phone comes here at every change, so only one that may be the director's asks whether it is.
  const mayDirect = !shown || localStorage.directs || name === "director";
  [{ director: state.director }, state.me] = await Promise.all([mayDirect ? api("session") : { director: false }, fetchMe()]);
  let page = Object.hasOwn(PAGES, name) ? name : state.me ? "me" : "now";
  if (TABS[page] === "director" && !state.director) page = "director";
  part("my-tab").hidden = !state.me;
  part("director-tab").hidden = Boolean(state.me) && !state.director && page !== "director";
  part("mine").replaceChildren(state.me && (page === "me" || state.me.here) ? headline(state.me) : "");
  part("notes").replaceChildren(...await notes());
  const key = JSON.stringify([hash, state.director, page === "director" && state.club.tables.map((t) => [t.name, t.box, t.state, t.match?.names])]);
  if (STILL.includes(page) && key === shown?.key) return;
  for (const tab of document.querySelectorAll("nav a")) tab.classList.toggle("current", tab.hash === `#${TABS[page] ?? page}`);
  const children = await PAGES[page](decodeURIComponent(rest.join("/")));
  const view = part("view"), same = hash === shown?.hash, focused = document.activeElement;
  const offsets = [...view.querySelectorAll(".scroller")].map((node) => node.scrollLeft);
  view.replaceChildren(...element("div", "", ...children).childNodes);
  if (same) view.querySelectorAll(".scroller").forEach((node, index) => (node.scrollLeft = offsets[index]));
  else scrollTo(0, 0);
  if (view.contains(focused)) focused.focus();
  else view.querySelector("[data-typing]")?.focus({ preventScroll: true });
  shown = { hash, key };
  showLive();
});

await route(redraw, { pin: (pin) => api("login", { pin }).then(() => (shown = null)), link: signIn });
addEventListener("redraw", redraw);
addEventListener("locked", ({ detail }) => detail.acting && redraw());
followClub(redraw, showLive);
