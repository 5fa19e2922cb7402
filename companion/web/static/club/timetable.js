// An event's start times and breaks: as fields, and as a list.

/** @import { Break, Plan, Start } from "api/club" */
import { element, hint } from "../common/dom.js";
import { field, folder, more, repeated, textOf } from "./parts.js";
import { stageFields, stageWords } from "./terms.js";
import { clockWords } from "./words.js";

/**
 * @param {string} label
 * @param {string} time
 */
const timeField = (label, time) =>
  field(label, "", time.slice(0, 16), { type: "datetime-local", required: true });

/** @param {Start} start */
function startFields(start) {
  const [stage, at] = [stageFields(start), timeField("Starts at", start.at)];
  return { parts: [at, stage.node], read: () => ({ ...stage.read(), at: textOf(at) }) };
}

/** @param {Break} pause */
function breakFields(pause) {
  const [begins, ends] = [timeField("Break from", pause.begins), timeField("Until", pause.ends)];
  return { parts: [begins, ends], read: () => ({ begins: textOf(begins), ends: textOf(ends) }) };
}

/**
 * @param {Partial<Plan>} plan
 * @param {() => string} day The event's.
 */
export function timetableFields(plan, day) {
  const start = () => ({ at: `${day()}T10:00`, flight: null, round: null });
  const pause = () => ({ begins: `${day()}T13:00`, ends: `${day()}T14:00` });
  const starts = repeated(plan.starts ?? [], startFields, start, [
    "Add a start time",
    "Remove this start",
  ]);
  const breaks = repeated(plan.breaks ?? [], breakFields, pause, [
    "Add a break",
    "Remove this break",
  ]);
  const note = hint("No match is called before its start, or in a break. A night is a break too.");
  return {
    node: more("Start times and breaks", note, starts.node, breaks.node),
    read: () => ({ starts: starts.read(), breaks: breaks.read() }),
  };
}

/** @param {Plan} plan */
export function timetable({ starts = [], breaks = [] }) {
  const lines = [
    ...starts.map((start) => [start.at, stageWords(start) || "Play begins"]),
    ...breaks.map(({ begins, ends }) => [begins, `Break until ${clockWords(ends)}`]),
  ].sort(([one], [other]) => one.localeCompare(other));
  const rows = lines.map(([time, words]) =>
    element("li", "", element("span", "play", words), element("span", "date", clockWords(time))),
  );
  return rows.length > 0 && folder("timetable", "Timetable", element("ul", "moves", ...rows));
}
