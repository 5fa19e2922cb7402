// The director's own page, and the notes that wait on every page.

import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, link, row } from "../common/dom.js";
import { onSend } from "../common/forms.js";
import { Refusal, say } from "../common/refusals.js";
import { card, field, filePicker, propose, tick } from "./parts.js";
import { editPlan } from "./plan.js";
import { enterResult } from "./result.js";
import { redraw, state } from "./state.js";

const LARGEST_BACKUP = 500e6;

export async function notes() {
  if (state.director) localStorage.directs = "yes";
  else if (localStorage.directs) {
    const text = `You are no longer logged in, and ${state.club.notes ? "a note is waiting" : "will miss any calls"}. `;
    return [element("div", "message alarm screen", element("p", "", text), link("Give the PIN again", "#director", "button"))];
  }
  if (!state.director || !state.club.notes) return [];
  return (await api("notes")).map(({ id, kind, text, ticket, match }) => {
    const close = (useTable) => () => propose(`notes/${id}`, { use_table: useTable });
    const acts = {
      conflict: [button("Use the table's result", close(true)), button("Keep the draw as it is", close(false))],
      guess: [button("It is right", close(true)), match && button("Enter the result", () => enterResult(match.event, match)), button(match ? "It is still to be played" : "Keep the draw as it is", close(false))],
      dispute: [button("Enter the result", () => enterResult(match.event, match)), button("It is still to be played", close(false))],
    }[kind] ?? [button("Done", close(false))];
    return element("div", "message alarm screen", element("p", "", text), row(...acts, ticket && link("Record", `#record/${ticket}`, "button")));
  });
}

function loginForm() {
  const form = element("form", "card", element("h2", "", "For the director"),
    field("PIN", "pin", "", { type: "password", inputMode: "numeric", autocomplete: "off", required: true }), element("button", "primary", "Unlock"));
  form.id = "login";
  onSend(form, async () => {
    const { pin } = form.elements;
    await api("login", { pin: pin.value }).finally(() => (pin.value = ""));
    say("");
    redraw();
  });
  return form;
}

function nameField() {
  let number = 1;
  while (state.club.tables.some(({ name }) => name === `Table ${number}`)) number++;
  return field("The table's name", "title", `Table ${number}`, { required: true, maxLength: 40 });
}

function approveBox() {
  sheet("Add a box", [
    field("The code on its display", "code", "", { inputMode: "numeric", autocomplete: "off", required: true }), nameField(),
    hint("The name of a table that you have already gives that table this box."),
  ], "Approve", (form) => propose("tables/approve", { code: form.code.value, name: form.title.value }));
}

function editTable({ id, name, state: condition, match }) {
  const remove = async () => await ask("Remove the table", [`${name} leaves the club, and any match there goes to another table.`], "Remove")
    && api(`tables/${id}/remove`, {}).then(() => dialog.close());
  const dialog = sheet("Change the table", [
    field("The table's name", "title", name, { required: true, maxLength: 40 }), tick("Open", "open", condition !== "closed"),
    hint("Closing a table sends its match to the next one that is free."),
  ], "Save", async (form) => {
    if (match && !form.open.checked && !await ask("Close the table", [`${match.names.join(" v ")} is called off there.`], "Close it")) return false;
    return api(`tables/${id}`, { name: form.title.value, open: form.open.checked });
  }, button("Remove", remove));
}

async function restore(file) {
  if (file.size > LARGEST_BACKUP) throw new Refusal("the backup is over the limit of 500 MB");
  if (!await ask("Restore the club", [`Every member, event and table is replaced by those in ${file.name}.`], "Restore")) return;
  say(`Restored. The club as it was is kept on the server, as ${(await api("restore", file)).kept}.`);
}

export function directorPage() {
  if (!state.director) return [loginForm()];
  const addTable = () => sheet("Add a table with no box", [nameField()], "Add", (form) => api("tables", { name: form.title.value }));
  return [
    element("div", "row spaced", button("New event", () => editPlan(), "primary"), button("Lock", () => api("logout", {}).then(() => localStorage.removeItem("directs")).then(redraw))),
    Math.abs(Date.now() - new Date(`${state.club.today}T12:00`)) > 36 * 3600e3
      && element("p", "problem", `The server takes today for ${state.club.today}. Set its clock, or results will have that date.`),
    card("Members", row(link("Who is here", "#here", "button"), link("Everyone's QR codes", "#links", "button"))),
    card("Tables", element("ul", "moves choices spaced", ...state.club.tables.map((table) => {
      const entry = button(element("span", "play", table.name), () => editTable(table));
      entry.append(element("span", "date", `${table.box ? "" : "no box · "}${table.state}`));
      return element("li", "", entry);
    })), row(button("Add a box", approveBox), button("Add a table with no box", addTable))),
    card("Library", hint("Videos of matches are transcribed here, and kept with any match files."), row(link("Open the library", "library.html", "button"))),
    card("Backup", hint("One file, with the members, events, records and tables."),
      row(link("Download a backup", "api/backup", "button"), filePicker("Restore from a backup", "", restore))),
  ];
}
