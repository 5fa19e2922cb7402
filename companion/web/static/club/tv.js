// The pub's TV: every part of tonight's events in turn, beside the tables.

/** @import { EventView, Pairing } from "api/club" */
/** @import { Part } from "./slides.js" */
import { api } from "../common/api.js";
import { element, part } from "../common/dom.js";
import { currentEvents } from "./events.js";
import { boards, liveTables, showLive, tableCard } from "./floor.js";
import { listed, partsOf } from "./slides.js";
import { honours } from "./standings.js";
import { clubName, followClub, inTurn, state } from "./state.js";
import { clockWords } from "./words.js";

const [SECONDS, BOARDS, MOST_AT_ONCE] = [12, 4, 128];
const only = new URLSearchParams(location.search).get("event");
/** @type {EventView[]} */
let events = [];

/** Goes through parts in one box of the page, by measuring how much of each fits there. */
class Rotation {
  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
    this.at = 0;
    this.from = 0;
    this.to = 0;
    this.count = 0;
  }

  turn() {
    [this.at, this.from] = this.to < this.count ? [this.at, this.to] : [this.at + 1, 0];
  }

  /**
   * @template {Part} Kind
   * @param {Kind[]} parts
   */
  choose(parts) {
    const full = parts.filter(({ count }) => count);
    this.at %= full.length || 1;
    this.count = full[this.at]?.count ?? 0;
    if (this.from >= this.count) this.from = 0;
    return /** @type {Kind | undefined} */ (full[this.at]);
  }

  /** @param {Part | undefined} shown */
  fill(shown) {
    const { holder } = this;
    /** @param {number} to */
    const fits = (to) => {
      holder.replaceChildren(shown?.draw(this.from, to) ?? "");
      return holder.scrollHeight <= holder.clientHeight + 1;
    };
    let [low, high] = [
      this.from + 1,
      Math.min(this.count, this.from + (shown?.most ?? MOST_AT_ONCE)),
    ];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (fits(middle)) low = middle;
      else high = middle - 1;
    }
    this.to = low;
    fits(low);
  }
}

const [slide, floor] = ["slide", "floor"].map((id) => new Rotation(part(id)));

/** @returns {Part} */
function boardsPart() {
  const live = liveTables().filter(
    ({ id, match }) => state.boards[id] && (!only || `${match?.event}` === only),
  );
  return {
    title: "Live boards",
    count: live.length,
    most: BOARDS,
    draw: (from, to) => boards(live.slice(from, to)),
  };
}

function floorPart() {
  const { tables, next, held, later } = state.club;
  /**
   * @param {string} title
   * @param {Pairing[]} matches
   */
  const lines = (title, matches) =>
    matches.map(({ names, until }, at) => {
      const both = [element("span", "", names[0]), " v ", element("span", "", names[1])];
      const line = element("p", "next", until && `${clockWords(until)}: `, ...both);
      return element("div", "", !at && element("h3", "", title), line);
    });
  const items = [
    ...tables.filter(({ match }) => match).map((table) => tableCard(table)),
    ...lines(tables.length ? "Next" : "To play now", next),
    ...lines("Waiting", held),
    ...lines("Later", later),
  ];
  return listed("", items, "", (item) => item);
}

function show() {
  /** @type {(Part & { event?: EventView })[]} */
  const parts = events.flatMap((event) => partsOf(event).map((each) => ({ ...each, event })));
  const shown = slide.choose([...parts, /** @type {typeof parts[0]} */ (boardsPart())]);
  part("name").textContent = clubName();
  part("title").textContent = shown?.event?.plan.name ?? clubName();
  part("part").textContent = `${shown?.title ?? ""}${slide.from ? ", continued" : ""}`;
  part("honours").replaceChildren((shown?.event && honours(shown.event)) || "");
  slide.fill(shown);
  floor.fill(floor.choose([floorPart()]));
  showLive();
}

async function fetchEvents() {
  const wanted = only ? state.club.events.filter(({ id }) => `${id}` === only) : currentEvents();
  // Nobody is at the TV to read an error: it keeps what it has, and asks again at the next change.
  events = await Promise.all(wanted.map(({ id }) => api(`events/${id}`))).catch(() => events);
  show();
}

followClub(inTurn(fetchEvents), showLive);
setInterval(() => {
  slide.turn();
  floor.turn();
  if (state.heard) show();
}, SECONDS * 1000);
