// The members, one player's matches and rating, a match's record, and the season.

import { api } from "../common/api.js";
import { shape } from "../common/board.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, link } from "../common/dom.js";
import { plural } from "../common/words.js";
import { importButton } from "./import.js";
import { showLink } from "./links.js";
import { card, choice, field, grid, tick } from "./parts.js";
import { performanceCard } from "./performance.js";
import { nameSearch } from "./search.js";
import { state } from "./state.js";

const search = nameSearch();
const downloads = (record, className) => ["mat", "sgf", "json"].map((suffix) => link(`.${suffix}`, `api/records/${record}/download.${suffix}`, className));

function memberSheet(title, { id, plain_name: name, first, tag, federation, hidden }, save, ...extras) {
  return sheet(title, [
    field("Name", "title", name, { required: true, maxLength: 40 }),
    element("div", "pair", field("Told apart by", "tag", tag, { maxLength: 20, placeholder: "as junior" }),
      field("Federation number", "federation", federation, { maxLength: 20, placeholder: "if any" }),
      field("Starting rating", "rating", first.rating, { type: "number", step: "any", required: true }),
      field("Starting experience", "experience", first.experience, { type: "number", min: 0, required: true })),
    id && tick("Has left the club: hide them from the lists", "gone", hidden),
  ], "Save", (form) => save({
    name: form.title.value, tag: form.tag.value, federation: form.federation.value, hidden: form.gone?.checked ?? false,
    rating: form.rating.valueAsNumber, experience: form.experience.valueAsNumber,
  }), ...extras);
}

export function addMember(name = "", then = () => {}) {
  memberSheet("New player", { plain_name: name, first: { rating: 1500, experience: 0 } }, async (body) => void then((await api("members", body)).id));
}

export async function playersPage() {
  const all = await api(`members?hidden=${state.director}`), hidden = all.filter((member) => member.hidden);
  const members = all.filter((member) => !member.hidden).sort((a, b) => b.rating - a.rating);
  const list = (people, ranked) => grid(["", "Player", "Rating", "Exp."], people.map((member, index) =>
    [ranked && index + 1, link(member.name, `#player/${member.id}`, member.here ? "here" : ""), member.rating.toFixed(0), member.experience]));
  const lists = [list(members, true), list(hidden, false)];
  return [
    element("div", "row screen", state.director && button("New player", () => addMember()), state.director && importButton(), link("CSV", "api/members.csv", "button")),
    ...search.over(lists.flatMap((table) => [...table.tBodies[0].rows])),
    card(plural(members.length, "player"), lists[0]),
    hidden.length > 0 && card("Hidden", lists[1]),
  ];
}

function chart({ first, matches }) {
  const rated = matches.filter(({ rating }) => rating !== null), values = [first.rating, ...rated.map(({ rating }) => rating)];
  if (!rated.length) return null;
  const low = Math.floor(Math.min(...values) / 25) * 25, high = Math.floor(Math.max(...values) / 25) * 25 + 25;
  const x = (index) => 40 + (index * 312) / rated.length, y = (value) => 130 - ((value - low) * 120) / (high - low);
  const svg = shape(element("div", ""), "svg", { class: "chart", viewBox: "0 0 360 156", role: "img", "aria-label": "The rating after each match" });
  for (const value of [low, high]) {
    shape(svg, "path", { d: `M40 ${y(value)}H352` });
    shape(svg, "text", { x: 0, y: y(value) + 4 }, value);
  }
  shape(svg, "polyline", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" ") });
  shape(svg, "text", { x: 40, y: 150 }, rated[0].date);
  shape(svg, "text", { x: 352, y: 150, "text-anchor": "end" }, rated.at(-1).date);
  return svg;
}

function editMember(player) {
  const remove = async () => {
    if (!await ask("Remove the player", [`${player.name} will be deleted, with their rating and link.`], "Yes, remove")) return;
    await api(`members/${player.id}/remove`, {});
    dialog.close();
    location.hash = "players";
  };
  const dialog = memberSheet("Change the player", player, (body) => api(`members/${player.id}`, body), button("Remove", remove));
}

export async function playerPage(id) {
  const player = await api(`members/${id}`), won = player.matches.filter((match) => match.won).length;
  return [
    element("h1", "", player.name),
    hint(`Rating ${player.rating.toFixed(2)} · experience ${player.experience} · won ${won} of ${player.matches.length}`,
      player.federation && ` · federation number ${player.federation}`, player.hidden && " · has left"),
    state.director && element("div", "row spaced screen", button("Change", () => editMember(player)), !player.hidden && button("Phone link", () => showLink(player.id))),
    chart(player) && card("FIBS rating", chart(player)),
    await performanceCard(id),
    card("Matches", !player.matches.length && hint("None yet."), element("ul", "moves", ...player.matches.toReversed().map((match) => element("li", "",
      element("div", "play", match.won ? "Beat " : "Lost to ", link(match.opponent_name, `#player/${match.opponent}`),
        match.score ? ` ${(match.won ? match.score : match.score.toReversed()).join("–")}` : match.forfeit && " by forfeit",
        hint(link(match.event_name, `#event/${match.event}`), ` · ${match.title ?? "set aside"} · ${match.date}`),
        match.record && element("div", "row", link("Replay", `#record/${match.record}`), ...downloads(match.record, ""))),
      element("span", "date", match.rating?.toFixed(0)))))),
  ];
}

export function recordPage(record) {
  location.replace(`match.html?record=${encodeURIComponent(record)}`);
  return [];
}

export async function seasonPage(name) {
  const query = name ? `?name=${encodeURIComponent(name)}` : "", { season, seasons, table } = await api(`season${query}`);
  const picker = choice("Season", "", season, seasons.map((text) => [text, text]));
  picker.onchange = ({ target }) => (location.hash = `season/${encodeURIComponent(target.value)}`);
  return [
    card(`Season ${season}`, seasons.length > 1 && picker,
      grid(["", "Player", "Points", "Events", "W–L"], table.map((entry, index) =>
        [index + 1, link(entry.name, `#player/${entry.player}`), entry.points, entry.events, `${entry.wins}–${entry.losses}`])),
      hint("A point for each match won; 3 more for an event's winner, 2 for its runner-up and 1 for its consolation or a lower division.")),
    element("div", "row spaced screen", button("Print", () => print()), link("Web page", `api/season.html${query}`, "button"),
      link("CSV", `api/season.csv${query}`, "button"), link("All results as CSV", `api/season/results.csv${query}`, "button")),
  ];
}
