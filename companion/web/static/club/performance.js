// A player's PR over time, from the records that have been analysed.

/** @import { PlayerPerformance } from "api/club" */
import { api } from "../common/api.js";
import { button, element, hint } from "../common/dom.js";
import { drawPerformance } from "../common/graph.js";
import { plural } from "../common/words.js";
import { card } from "./parts.js";
import { dayWords } from "./words.js";

const ASK_EVERY = 2000;
const READ_EVERY = 100;

/** @param {PlayerPerformance["matches"]} matches */
const graph = (matches) =>
  drawPerformance(
    matches.map(({ pr, record }) => ({
      pr,
      page: `match.html?record=${encodeURIComponent(record)}`,
    })),
  );

/**
 * It keeps itself up to date while matches are being analysed.
 * @param {string} member
 */
export async function performanceCard(member) {
  const path = /** @type {const} */ (`members/${member}/performance`);
  const holder = element("div", "");
  const analyse = () => api(path, {}).then(refresh);

  async function refresh() {
    const { available, pr, matches, waiting, unanalysed, unread } = await api(path);
    const dates = [
      ...new Set([...matches.slice(0, 1), ...matches.slice(-1)].map(({ date }) => dayWords(date))),
    ].join(" to ");
    const lines = [
      pr !== null && graph(matches),
      pr !== null &&
        hint(
          `${plural(matches.length, "record")} analysed by GNU Backgammon, ${dates}. Lower is better.`,
        ),
      waiting > 0 && hint(`Analysing: ${waiting} to go.`),
      unread > 0 && hint(`Reading ${plural(unread, "earlier record")}.`),
      !waiting &&
        !unread &&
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
    const pause = unread ? READ_EVERY : ASK_EVERY;
    if (waiting || unread) setTimeout(() => holder.isConnected && refresh(), pause);
  }

  await refresh();
  return holder;
}
