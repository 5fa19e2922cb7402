// The list of events.

/** @import { ListedEvent } from "api/club" */
import { button, element, hint, link } from "../common/dom.js";
import { card, tools } from "./parts.js";
import { editPlan } from "./plan.js";
import { state } from "./state.js";
import { dayWords } from "./words.js";

const newestFirst = () => [...state.club.events].sort((a, b) => b.date.localeCompare(a.date));

/** Tonight's; or failing that, those under way; or else the last one. Leagues come after. */
export function currentEvents() {
  const all = newestFirst().filter(({ format }) => format !== "friendly");
  const begun = all.filter(({ date }) => date <= state.club.today);
  const tonight = all.filter((event) => event.tonight);
  const first = tonight.length
    ? tonight.filter(({ format }) => format !== "league")
    : begun.filter((event, index) => !event.finished || !index);
  const leagues = begun.filter(({ format, finished }) => format === "league" && !finished);
  const found = [...new Set([...first, ...tonight, ...leagues])];
  return found.length ? found : all.slice(-1);
}

/**
 * @param {string} title
 * @param {ListedEvent[]} events
 */
function list(title, events) {
  const rows = events.map(({ id, name, date, finished, format }) => {
    const on = !finished && date <= state.club.today && format !== "friendly";
    const day = element("span", "date", dayWords(date));
    return element(
      "li",
      "with-link",
      link(name, `#event/${id}`, "play"),
      on && element("span", "mark called", "on"),
      day,
    );
  });
  return events.length > 0 && card(title, element("ul", "moves", ...rows));
}

export function eventsPage() {
  const [events, { today }] = [newestFirst(), state.club];
  const others = events.filter(({ format }) => format !== "friendly");
  /** @param {ListedEvent} event */
  const current = ({ tonight, finished, date }) => tonight || (!finished && date <= today);
  return [
    state.director && tools(button("New event", () => editPlan(), "primary")),
    !events.length && card("Events", hint("There are none yet.")),
    list("Now", others.filter(current)),
    list("To come", others.filter((event) => !current(event) && event.date > today).reverse()),
    list(
      "Earlier",
      others.filter((event) => !current(event) && event.date <= today),
    ),
    list(
      "Friendly matches",
      events.filter(({ format }) => format === "friendly"),
    ),
  ];
}
