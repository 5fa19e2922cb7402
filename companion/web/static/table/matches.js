// The list of a table's matches. Each opens in a page of its own.

/** @import { Summary } from "api/table" */
import { api } from "../common/api.js";
import { element, part } from "../common/dom.js";

/** @param {Summary} match */
function row({ id, names, score, finished, began, corrected }) {
  const link = element(
    "a",
    "",
    element("span", "play", `${names[0]} ${score.join(" – ")} ${names[1]}`),
    corrected && element("span", "mark", "corrected"),
    element("span", "who", finished ? began.slice(0, 10) : "in play"),
  );
  link.href = `match.html?match=${id}`;
  return element("li", "", link);
}

export async function showMatches() {
  const matches = await api("matches");
  const rows = matches.filter((match) => !match.empty).map(row);
  part("match-list").replaceChildren(...rows);
  if (!rows.length)
    part("match-list").append(element("li", "note", "Nothing has been played yet."));
}
