// The director's own page, and the notes that wait on every page.

/** @import { NoteView, TableView } from "api/club" */
import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, inputOf, link, row } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { Refusal, say } from "../common/refusals.js";
import { act, propose } from "./acts.js";
import { card, field, filePicker, isTicked, textOf, tick, tools } from "./parts.js";
import { editPlan } from "./plan.js";
import { enterResult } from "./result.js";
import { redraw, state } from "./state.js";

const LARGEST_BACKUP = 500e6;

/**
 * @param {string} text
 * @param {...unknown} acts
 */
const alarm = (text, ...acts) =>
  element("div", "message alarm screen", element("p", "", text), row(...acts));

/** @param {NoteView} note */
function noteActs({ id, kind, match }) {
  /** @param {string} label */
  const closing = (label, useTable = false) =>
    button(label, () => propose(`notes/${id}`, { use_table: useTable }, "The note is settled."));
  const enter = match && button("Enter the result", () => enterResult(match));
  const unplayed = closing(match ? "It is still to be played" : "Keep the draw as it is");
  /** @type {Record<string, unknown[]>} */
  const acts = {
    conflict: [closing("Use the table's result", true), unplayed],
    guess: [closing("It is right", true), enter, unplayed],
    dispute: [enter, unplayed],
  };
  return acts[kind] ?? [closing("Done")];
}

export async function notes() {
  if (state.director) localStorage.directs = "yes";
  else if (localStorage.directs) {
    const loss = state.club.notes ? "a note is waiting" : "will miss any calls";
    return [
      alarm(
        `You are no longer logged in, and ${loss}.`,
        link("Give the PIN again", "#director", "button"),
      ),
    ];
  }
  if (!state.director || !state.club.notes) return [];
  return (await api("notes")).map((note) =>
    alarm(
      note.text,
      ...noteActs(note),
      note.ticket && link("Record", `#record/${note.ticket}`, "button"),
    ),
  );
}

function loginForm() {
  const pin = field("PIN", "pin", "", {
    type: "password",
    inputMode: "numeric",
    autocomplete: "off",
    required: true,
  });
  const form = element(
    "form",
    "card",
    element("h2", "", "For the director"),
    pin,
    element("button", "primary", "Unlock"),
  );
  form.id = "login";
  onSend(form, async () => {
    const body = { pin: textOf(pin) };
    inputOf(pin).value = "";
    await api("login", body);
    say("");
    redraw();
  });
  return form;
}

/** @param {string} [name] */
function nameField(name) {
  let number = 1;
  while (state.club.tables.some((table) => table.name === `Table ${number}`)) number++;
  return field("The table's name", "", name ?? `Table ${number}`, {
    required: true,
    maxLength: 40,
  });
}

function approveBox() {
  const code = field("The code on its display", "", "", {
    inputMode: "numeric",
    autocomplete: "off",
    required: true,
  });
  const [name, note] = [
    nameField(),
    hint("The name of a table that you have already gives that table this box."),
  ];
  sheet("Add a box", [code, name, note], "Approve", () =>
    propose("tables/approve", { code: textOf(code), name: textOf(name) }, "The box has joined."),
  );
}

function addTable() {
  const name = nameField();
  sheet("Add a table with no box", [name], "Add", () =>
    act("tables", { name: textOf(name) }, "The table is added."),
  );
}

/** @param {TableView} table */
function editTable(table) {
  const { id, match } = table;
  const [name, open] = [nameField(table.name), tick("Open", "", table.state !== "closed")];
  async function remove() {
    const loss = `${table.name} leaves the club, and any match there goes to another table.`;
    if (!(await ask("Remove the table", [loss], "Remove"))) return;
    await act(`tables/${id}/remove`, {}, "The table is removed.");
    dialog.close();
  }
  async function save() {
    const loss = match && !isTicked(open) && `${match.names.join(" v ")} is called off there.`;
    if (loss && !(await ask("Close the table", [loss], "Close it"))) return false;
    return act(
      `tables/${id}`,
      { name: textOf(name), open: isTicked(open) },
      "The table is changed.",
    );
  }
  const note = hint("Closing a table sends its match to the next one that is free.");
  const dialog = sheet(
    "Change the table",
    [name, open, note],
    "Save",
    save,
    button("Remove", remove),
  );
}

function editBadge() {
  const name = field("The club's name", "", state.club.name, { maxLength: 40 });
  const colour = field("Its colour", "", state.club.colour || "#f2c14e", { type: "color" });
  sheet("Name and colour", [name, colour], "Save", () =>
    act("club", { name: textOf(name).trim(), colour: textOf(colour) }, "The club is changed."),
  );
}

/** @param {File} file */
async function restore(file) {
  if (file.size > LARGEST_BACKUP) throw new Refusal("the backup is over the limit of 500 MB");
  const loss = `Every member, event and table is replaced by those in ${file.name}.`;
  if (!(await ask("Restore the club", [loss], "Restore"))) return;
  const { kept } = await api("restore", file);
  say(`Restored. The club as it was is kept on the server, as ${kept}.`);
}

async function lock() {
  await api("logout", {});
  localStorage.removeItem("directs");
  redraw();
}

export function directorPage() {
  if (!state.director) return [loginForm()];
  const { network, tables } = state.club;
  const lines = tables.map((table) => {
    const condition = element("span", "date", `${table.box ? "" : "no box · "}${table.state}`);
    return element(
      "li",
      "",
      button([element("span", "play", table.name), condition], () => editTable(table)),
    );
  });
  return [
    tools(
      button("New event", () => editPlan(), "primary"),
      button("Name and colour", editBadge),
      button("Lock", lock),
    ),
    network.links.length > 0 && hint(`Phones find this page at ${network.links.join(" or ")}`),
    card(
      "Members",
      row(
        link("Who is here", "#here", "button"),
        link("Players", "#players", "button"),
        link("Everyone's QR codes", "#links", "button"),
      ),
    ),
    card(
      "Tables",
      element("ul", "moves choices spaced", ...lines),
      row(button("Add a box", approveBox), button("Add a table with no box", addTable)),
    ),
    card(
      "Library",
      hint("Videos of matches are transcribed here, and kept with any match files."),
      row(link("Open the library", "library.html", "button")),
    ),
    card(
      "Backup",
      hint("One file, with the members, events, records and tables."),
      row(
        link("Download a backup", "api/backup", "button"),
        filePicker("Restore from a backup", "", restore),
      ),
    ),
  ];
}
