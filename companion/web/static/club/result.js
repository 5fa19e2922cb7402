// Entering, correcting and clearing a result.

import { element } from "./common.js";
import { button, field, hint, link, propose, sheet, tick } from "./parts.js";

export function enterResult(event, { key, title, players, names, length, winner, score, how, record, put_off: off }) {
  const sides = players.map((player, side) => tick(names[side], "winner", player === winner, "radio"));
  for (const side of sides) side.firstChild.required = true;
  const points = field("Loser's points, if known", "points", score?.[1], { type: "number", min: 0 });
  const putOff = async () => await propose(`events/${event}/put-off`, { key, off: !off }) && dialog.close();
  const clear = async () => await propose(`events/${event}/clear`, { key, winner: players[0], loser: players[1] }) && dialog.close();
  const dialog = sheet(title, [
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
  }, ["played", "forfeit"].includes(how) && button("Clear it", clear),
  !winner && button(off ? "Call it again" : "Put it off", putOff));
}
