// Entering, correcting and clearing a result.

import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, link } from "../common/dom.js";
import { choice, field, propose, tick } from "./parts.js";
import { state } from "./state.js";

function chooseTable(event, key, then) {
  const tables = state.club.tables.filter((table) => ["free", "called", "playing"].includes(table.state));
  const options = tables.map(({ id, name, match }) => [id, `${name}: ${match?.names.join(" v ") ?? "free"}`]);
  const picker = choice("Table", "table", (tables.find(({ match }) => !match) ?? tables[0])?.id, options);
  picker.lastChild.required = true;
  sheet("Choose a table", [picker], "Call it there", async (form) =>
    await propose(`events/${event}/seat`, { key, table: Number(form.table.value) }) && then());
}

export function enterResult(event, { key, title, players, names, length, winner, score, how, record, put_off: off, friendly, reported, gone }) {
  const sides = players.map((player, side) => tick(names[side], "winner", player === winner, "radio"));
  for (const side of sides) side.firstChild.required = true;
  const points = field("Loser's points, if known", "points", score?.[1], { type: "number", min: 0 });
  const putOff = async () => await propose(`events/${event}/put-off`, { key, off: !off }) && dialog.close();
  const clear = async () => await propose(`events/${event}/clear`, { key, winner: players[0], loser: players[1] }) && dialog.close();
  const cancel = async () => await ask("Cancel the match", [`${names.join(" v ")} will not be played.`], "Yes, cancel it")
    && api(`events/${event}/cancel`, { key }).then(() => dialog.close());
  const dialog = sheet(title, [
    reported && hint(`Reported: ${reported}`),
    element("fieldset", "winners", element("legend", "", "Winner"), ...sides),
    element("div", "pair", points, field("Played to", "played", length, { type: "number", min: 1, max: 99, required: true })),
    tick("By forfeit: it is not rated", "forfeit", how === "forfeit"),
    record && hint(Object.assign(link("The table's record", `#record/${record}`), { onclick: () => dialog.close() })),
  ], "Save the result", (form) => {
    const side = sides.findIndex((label) => label.firstChild.checked);
    return propose(`events/${event}/result`, {
      key, winner: players[side], loser: players[1 - side], forfeit: form.forfeit.checked,
      length: form.played.valueAsNumber,
      score: form.points.value === "" ? null : [form.played.valueAsNumber, form.points.valueAsNumber],
    });
  }, ["played", "forfeit", "walkover"].includes(how) && !gone && button("Clear it", clear),
  !how && !friendly && button(off ? "Call it again" : "Put it off", putOff), !how && friendly && button("Cancel the match", cancel),
  !how && state.club.tables.length > 0 && button("Choose a table", () => chooseTable(event, key, () => dialog.close())));
}
