// A player's PR over time, from the records that have been analysed.

/** @import { PlayerPerformance } from "api/club" */
import { api } from "./client.js";
import { element } from "./common.js";
import { drawGraph } from "./graph.js";
import { button, card, hint, plural } from "./parts.js";

const ASK_EVERY = 2000;

/** @param {PlayerPerformance["matches"]} matches */
function graph(matches) {
  const most = 10 * Math.ceil(Math.max(1, ...matches.map(({ pr }) => pr)) / 10);
  return drawGraph({
    title: "The PR in each match, the oldest first",
    points: matches.map(({ pr }, x) => ({ x, y: pr, dot: "match" })),
    width: matches.length - 1,
    levels: [0, most / 2, most].map((y) => ({ y, text: String(y) })),
    onPick: (x) =>
      matches[x] && location.assign(`match.html?record=${encodeURIComponent(matches[x].record)}`),
  });
}

/**
 * It keeps itself up to date while matches are being analysed.
 * @param {string} member
 */
export async function performanceCard(member) {
  const path = `members/${member}/performance`;
  const holder = element("div", "");
  const analyse = () => api(path, {}).then(refresh);

  async function refresh() {
    /** @type {PlayerPerformance} */
    const { available, pr, matches, waiting, unanalysed } = await api(path);
    const dates = [...new Set([matches[0]?.date, matches.at(-1)?.date])].join(" to ");
    const lines = [
      pr !== null && graph(matches),
      pr !== null &&
        hint(
          `${plural(matches.length, "record")} analysed by GNU Backgammon, ${dates}. Lower is better.`,
        ),
      waiting > 0 && hint(`Analysing: ${waiting} to go.`),
      !waiting &&
        unanalysed > 0 &&
        available &&
        button(`Analyse ${plural(unanalysed, "record")}`, analyse),
      unanalysed > 0 &&
        !available &&
        hint("PR needs GNU Backgammon on the club's machine: sudo apt install gnubg"),
    ].filter(Boolean);
    holder.replaceChildren(
      lines.length ? card(pr === null ? "PR" : `PR ${pr.toFixed(1)}`, ...lines) : "",
    );
    if (waiting) setTimeout(() => holder.isConnected && refresh(), ASK_EVERY);
  }

  await refresh();
  return holder;
}
