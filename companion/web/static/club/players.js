// The members, and one player's matches and rating.

/** @import { MemberSet, MemberView, PlayerMatch, PlayerView } from "api/club" */
import { api } from "../common/api.js";
import { shape } from "../common/board.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, link, row } from "../common/dom.js";
import { plural } from "../common/words.js";
import { act, sayDone } from "./acts.js";
import { importButton } from "./import.js";
import { showLink } from "./links.js";
import {
  card,
  field,
  grid,
  isTicked,
  numberField,
  numberOf,
  pair,
  textOf,
  tick,
  tools,
} from "./parts.js";
import { performanceCard } from "./performance.js";
import { nameSearch } from "./search.js";
import { state } from "./state.js";
import { dayWords, score } from "./words.js";

const search = nameSearch();

/**
 * @param {string} title
 * @param {Partial<PlayerView>} member
 * @param {(body: Partial<MemberSet>) => unknown} save
 * @param {...unknown} extras
 */
function memberSheet(title, member, save, ...extras) {
  const name = field("Name", "", member.plain_name, { required: true, maxLength: 40 });
  const tag = field("Told apart by", "", member.tag, { maxLength: 20, placeholder: "as junior" });
  const federation = field("Federation number", "", member.federation, {
    maxLength: 20,
    placeholder: "if any",
  });
  const rating = numberField("Starting rating", member.first?.rating ?? 1500, {
    step: "any",
    required: true,
  });
  const experience = numberField("Starting experience", member.first?.experience ?? 0, {
    required: true,
  });
  const gone = tick("Has left the club: hide them, and rest their phone link", "", member.hidden);
  const read = () => ({
    name: textOf(name),
    tag: textOf(tag),
    federation: textOf(federation),
    hidden: isTicked(gone),
    rating: numberOf(rating),
    experience: numberOf(experience),
  });
  const parts = [name, pair(tag, federation, rating, experience), member.id && gone];
  return sheet(title, parts, "Save", () => save(read()), ...extras);
}

/** @param {(id: number) => unknown} [then] */
export function addMember(name = "", then) {
  memberSheet("New player", { plain_name: name }, async (body) => {
    const { id } = await api("members", body);
    sayDone(`${body.name} is added.`);
    then?.(id);
  });
}

export async function playersPage() {
  const all = await api(`members?hidden=${state.director}`);
  const members = all.filter(({ hidden }) => !hidden).sort((a, b) => b.rating - a.rating);
  /** @param {MemberView[]} people */
  function list(people) {
    const rows = people.map(({ id, name, here, hidden, rating, experience }, index) => [
      !hidden && index + 1,
      link(name, `#player/${id}`, here ? "here" : ""),
      rating.toFixed(0),
      experience,
    ]);
    return grid(["", "Player", "Rating", "Exp."], rows);
  }
  const lists = [list(members), list(all.filter(({ hidden }) => hidden))];
  return [
    tools(
      state.director && button("New player", () => addMember()),
      state.director && importButton(),
      link("CSV", "api/members.csv", "button"),
    ),
    ...search.over(lists.flatMap((table) => [...table.tBodies[0].rows])),
    card(plural(members.length, "player"), lists[0]),
    members.length < all.length && card("Hidden", lists[1]),
  ];
}

/** @param {PlayerView} player */
function chart({ first, matches }) {
  const rated = matches.filter(({ rating }) => rating !== null);
  if (!rated.length) return null;
  const values = [first.rating, ...rated.map(({ rating }) => Number(rating))];
  const low = Math.floor(Math.min(...values) / 25) * 25;
  const high = Math.floor(Math.max(...values) / 25) * 25 + 25;
  /** @param {number} value */
  const y = (value) => 130 - ((value - low) * 120) / (high - low);
  const about = { role: "img", "aria-label": "The rating after each match" };
  const svg = shape(element("div", ""), "svg", {
    class: "chart",
    viewBox: "0 0 360 156",
    ...about,
  });
  for (const value of [low, high]) {
    shape(svg, "path", { d: `M40 ${y(value)}H352` });
    shape(svg, "text", { x: 0, y: y(value) + 4 }, value);
  }
  const points = values.map((value, index) => `${40 + (index * 312) / rated.length},${y(value)}`);
  shape(svg, "polyline", { points: points.join(" ") });
  shape(svg, "text", { x: 40, y: 150 }, dayWords(rated[0].date));
  shape(
    svg,
    "text",
    { x: 352, y: 150, "text-anchor": "end" },
    dayWords(rated[rated.length - 1].date),
  );
  return card("FIBS rating", svg);
}

/** @param {PlayerView} player */
function editMember(player) {
  async function remove() {
    const loss = `${player.name} will be deleted, with their rating and link.`;
    if (!(await ask("Remove the player", [loss], "Yes, remove"))) return;
    await act(`members/${player.id}/remove`, {}, `${player.name} is removed.`);
    dialog.close();
    location.hash = "players";
  }
  /** @param {Partial<MemberSet>} body */
  const save = (body) => act(`members/${player.id}`, body, "The player is changed.");
  const dialog = memberSheet("Change the player", player, save, button("Remove", remove));
}

/** @param {PlayerMatch} match */
function matchLine(match) {
  const { won, record } = match;
  const points = match.score && score(won ? match.score : [...match.score].reverse());
  const downloads = ["mat", "sgf", "json"].map((ending) =>
    link(`.${ending}`, `api/records/${record}/download.${ending}`),
  );
  const words = element(
    "div",
    "play",
    won ? "Beat " : "Lost to ",
    link(match.opponent_name, `#player/${match.opponent}`),
    " ",
    points ?? (match.forfeit && "by forfeit"),
    hint(
      link(match.event_name, `#event/${match.event}`),
      ` · ${match.title ?? "set aside"} · ${dayWords(match.date)}`,
    ),
    record && row(link("Replay", `#record/${record}`), ...downloads),
  );
  return element("li", "", words, element("span", "date", match.rating?.toFixed(0)));
}

/** @param {string} id */
export async function playerPage(id) {
  const player = await api(`members/${id}`);
  const { matches } = player;
  const facts = [
    `Rating ${player.rating.toFixed(2)}`,
    `experience ${player.experience}`,
    `won ${matches.filter(({ won }) => won).length} of ${matches.length}`,
    player.federation && `federation number ${player.federation}`,
    player.hidden && "has left",
  ];
  const phone = !player.hidden && button("Phone link", () => showLink(player.id));
  return [
    element("h1", "", player.name),
    hint(facts.filter(Boolean).join(" · ")),
    state.director &&
      tools(
        button("Change", () => editMember(player)),
        phone,
      ),
    chart(player),
    await performanceCard(id),
    card(
      "Matches",
      !matches.length && hint("None yet."),
      element("ul", "moves", ...matches.map(matchLine).reverse()),
    ),
  ];
}

/** @param {string} record */
export function recordPage(record) {
  location.replace(`match.html?record=${encodeURIComponent(record)}`);
  return [];
}
