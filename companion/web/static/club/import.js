// Importing a list of members: the director chooses its columns, and sees what would be stored.

/** @import { ImportSummary, ImportedRow } from "api/club" */

import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { element, hint, inputOf } from "../common/dom.js";
import { Refusal } from "../common/refusals.js";
import { plural } from "../common/words.js";
import { sayDone } from "./acts.js";
import { choice, filePicker, grid, isTicked, more, tick } from "./parts.js";

const LARGEST_LIST = 1e6;
const COLUMNS = {
  name: "Whole name",
  reversed: "Surname, first name",
  first: "First name",
  last: "Last name",
  rating: "Rating",
  experience: "Experience",
  federation: "Federation number",
  particle: "Particle, as “van”",
};
const ONE_CELL = ["name", "reversed"];
const NAMES = [...ONE_CELL, "first", "last"];

const ORDER = ["differs", "new", "known"];

/**
 * Someone new is taken unless they are unticked, and a correction only if it is ticked.
 * @param {ImportedRow} row
 */
function rowTick({ name, federation, state, was }) {
  const note = { new: "", known: "a member already", differs: `the club has ${was}` }[state];
  const remark = [federation, note].filter(Boolean).join(" · ");
  const label = tick(element("div", "", name, remark && hint(remark)), "", state === "new");
  inputOf(label).disabled = state === "known";
  return label;
}

/**
 * Gives its parts, and the choices as a query.
 * @param {ImportSummary} summary
 */
function preview(summary) {
  const remarks = Object.entries({
    "Columns not used": summary.unused_columns,
    "Rows not used": summary.skipped,
    "Listed twice, and taken for one person": summary.repeated,
    "Taken for several people of one name": summary.namesakes,
  }).filter(([, found]) => found.length);
  const rows = summary.rows.map((row, at) => ({ ...row, at, label: rowTick(row) }));
  rows.sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  const differing = rows.filter(({ state }) => state === "differs").map(({ label }) => label);
  const removable = Object.entries(summary.removable).map(([id, name]) => ({
    id,
    label: tick(name, "", false),
  }));
  const leaving = removable.map(({ label }) => label);
  const cells = rows.map(({ label, rating, experience }) => ["", label, rating, experience]);
  const parts = [
    element("h3", "", plural(summary.added.length, "new player")),
    ...remarks.map(([remark, found]) => hint(`${remark}: ${found.join("; ")}.`)),
    forAll(`Correct ${plural(differing.length, "member")} from this list`, differing),
    element("div", "rows", grid(["", "Player", "Rating", "Exp."], cells)),
    forAll(`Remove ${leaving.length} whom earlier imports added and this list lacks`, leaving),
    leaving.length > 0 &&
      Object.assign(more("Choose whom to remove", ...leaving), { open: leaving.length < 10 }),
  ];
  function query() {
    const skip = rows.filter(({ state, label }) => state !== "known" && !isTicked(label));
    const drop = removable.filter(({ label }) => isTicked(label));
    return `update=true&skip=${skip.map(({ at }) => at)}&drop=${drop.map(({ id }) => id)}`;
  }
  return { parts, query };
}

/**
 * @param {string} words
 * @param {HTMLLabelElement[]} labels
 */
function forAll(words, labels) {
  const all = tick(words, "", false);
  all.onchange = () => {
    for (const label of labels) inputOf(label).checked = isTicked(all);
  };
  return labels.length > 0 && all;
}

/** @param {File} file */
async function importList(file) {
  if (file.size > LARGEST_LIST) throw new Refusal("the list is over the limit of 1 MB");
  const { headings, columns } = await api("members/columns", file);
  const options = [[0, "none"], ...headings.map((text, at) => [at + 1, `${at + 1}. ${text}`])];
  const pickers = Object.entries(COLUMNS).map(([kind, label]) =>
    choice(label, kind, columns[kind] ?? 0, options),
  );
  const selects = pickers.map((picker) => inputOf(picker));
  const chosen = () => selects.map(({ name, value }) => `${name}=${value}`).join("&");
  const summary = element("summary", "", "Choose the columns");
  const chooser = element("details", "", summary, element("div", "pair", ...pickers));
  const shown = element("div", "");
  let choices = () => "";

  const look = async () => {
    const asked = chosen();
    /** @type {ImportSummary | Refusal} */
    const found = await api(`members/import?dry_run=true&${asked}`, file).catch((error) => error);
    if (asked !== chosen()) return;
    if (found instanceof Error) {
      chooser.open = true;
      shown.replaceChildren(element("p", "problem", found.message));
      return;
    }
    const { parts, query } = preview(found);
    shown.replaceChildren(element("div", "", ...parts));
    choices = query;
  };
  for (const select of selects) {
    select.onchange = () => {
      // A name is in one cell or in two, and a column has one meaning.
      const rivals = ONE_CELL.includes(select.name)
        ? NAMES
        : NAMES.includes(select.name)
          ? ONE_CELL
          : [];
      for (const other of selects.filter((other) => other !== select && select.value !== "0")) {
        if (other.value === select.value || rivals.includes(other.name)) other.value = "0";
      }
      look();
    };
  }
  await look();
  sheet("Import a list", [chooser, shown], "Import", async () => {
    const { added, updated, removed } = await api(`members/import?${choices()}&${chosen()}`, file);
    sayDone(`${added.length} added, ${updated.length} corrected and ${removed.length} removed.`);
  });
}

export const importButton = () =>
  filePicker("Import a list", ".csv,.tsv,.txt,.xlsx,text/*", importList);
