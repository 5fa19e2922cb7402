// Importing a list of members: the director chooses its columns, and sees what would be stored.

/** @import { ImportSummary, ImportedRow } from "api/club" */

import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { element, hint, inputOf } from "../common/dom.js";
import { Refusal } from "../common/refusals.js";
import { plural } from "../common/words.js";
import { choice, filePicker, grid, tick } from "./parts.js";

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

/** @param {ImportedRow} row */
function cells({ name, rating, experience, federation, state, was }) {
  const note = { new: "", known: "a member already", differs: `the club has ${was}` }[state];
  const remark = [federation, note].filter(Boolean).join(" · ");
  return ["", element("div", "", name, remark && hint(remark)), rating, experience];
}

/** @param {ImportSummary} summary */
function preview(summary) {
  const remarks = Object.entries({
    "Columns not used": summary.unused_columns,
    "Rows not used": summary.skipped,
    "Listed twice, and taken for one person": summary.repeated,
    "Taken for several people of one name": summary.namesakes,
  }).filter(([, found]) => found.length);
  return [
    element("h3", "", plural(summary.added.length, "new player")),
    ...remarks.map(([remark, found]) => hint(`${remark}: ${found.join("; ")}.`)),
    element("div", "changes", grid(["", "Player", "Rating", "Exp."], summary.rows.map(cells))),
  ];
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
  const [update, remove] = ["update", "remove"].map((name) => tick("", name, false));

  const look = async () => {
    const asked = chosen();
    /** @type {ImportSummary | Refusal} */
    const found = await api(`members/import?dry_run=true&${asked}`, file).catch((error) => error);
    if (asked !== chosen()) return;
    if (found instanceof Error) {
      chooser.open = update.hidden = remove.hidden = true;
      shown.replaceChildren(element("p", "problem", found.message));
      return;
    }
    const differing = found.rows.filter(({ state }) => state === "differs").length;
    const leftOver = found.left_over.join("; ");
    update.hidden = !differing;
    remove.hidden = !leftOver;
    update.replaceChildren(
      inputOf(update),
      `Correct ${plural(differing, "member")} from this list`,
    );
    remove.replaceChildren(
      inputOf(remove),
      `Remove those whom the last import added and this list lacks: ${leftOver}`,
    );
    shown.replaceChildren(...preview(found));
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
  sheet("Import a list", [chooser, shown, update, remove], "Import", () => {
    const [updates, removes] = [update, remove].map((t) => !t.hidden && inputOf(t).checked);
    return api(`members/import?update=${updates}&remove=${removes}&${chosen()}`, file);
  });
}

export const importButton = () =>
  filePicker("Import a list", ".csv,.tsv,.txt,.xlsx,text/*", importList);
