// The matches, the last played first; the search; and changing a match's names, event and date.

import { api } from "../common/api.js";
import { button, element, find, part } from "../common/dom.js";
import { onSend } from "../common/forms.js";
/** @import { Listed } from "api/table" */
import { matchPage } from "../common/router.js";
import { plural } from "../common/words.js";
import { hidePlayer, showPlayer } from "./player.js";
import { dateWords } from "./words.js";

const READ_AGAIN_AFTER = 100;
const search = find("search", HTMLInputElement);
const dialog = find("labels", HTMLDialogElement);
const [first, second, event, played] = ["first", "second", "its-event", "played"].map((id) =>
  find(id, HTMLInputElement),
);
let asked = 0;

/** @param {Listed} match */
function edit(match) {
  /** @param {Promise<unknown>} sent */
  async function close(sent) {
    await sent;
    dialog.close();
    await showList();
  }
  [first.value, second.value] = match.names;
  [event.value, played.value] = [match.event, match.played ?? ""];
  onSend(find("label-form", HTMLFormElement), () =>
    close(
      api(`library/matches/${match.id}/labels`, {
        names: [first.value, second.value],
        event: event.value,
        played: played.value || null,
      }),
    ),
  );
  part("remove").onclick = () => close(api(`library/matches/${match.id}/remove`, {}));
  dialog.showModal();
}

/** @param {string} name */
function choosePlayer(name) {
  search.value = name;
  showPlayer(name, showList);
  showList();
  search.scrollIntoView({ block: "nearest" });
}

/** @param {Listed} match */
function row(match) {
  const { id, names, score, length, doubts, figures } = match;
  const link = element("a", "", `${names[0]} ${score.join("–")} ${names[1]}`);
  link.href = matchPage(id);
  const about = match.provisional ? "about " : "";
  const players = names.map((name, side) => {
    const pr = figures?.[side][1] ? `: PR ${about}${figures[side][0].toFixed(1)}` : "";
    return button(`${name}${pr}`, () => choosePlayer(name), "link");
  });
  const facts = [
    match.played ? dateWords(match.played) : "No date",
    length ? `to ${length}` : "money",
    match.event,
  ];
  const toCheck = doubts > 0 && element("span", "mark doubts", `${doubts} to check`);
  const details = element(
    "p",
    "hint",
    element("span", "", facts.filter(Boolean).join(" · ")),
    ...players,
    toCheck,
  );
  const change = button("Edit", () => edit(match));
  change.ariaLabel = `Edit ${link.textContent}`;
  return element("li", "", link, details, change);
}

/** @param {number} skip So many rows stay, and more are added. */
export async function showList(skip = 0) {
  const mine = ++asked;
  const query = new URLSearchParams({ search: search.value, skip: String(skip) });
  const { matches, count, unread } = await api(`library/matches?${query}`);
  if (mine !== asked) return;
  if (!skip) part("matches").replaceChildren();
  part("matches").append(...matches.map(row));
  part("more").hidden = skip + matches.length >= count;
  const none = search.value ? "No match fits that." : "There are no matches yet.";
  const reading = unread ? ` ${unread} more to be read.` : "";
  part("count").textContent = (count ? `${plural(count, "match", "matches")}.` : none) + reading;
  const names = new Set(matches.flatMap((match) => match.names));
  if (!skip) part("names").replaceChildren(...[...names].map((name) => new Option(name)));
  if (unread && !skip) setTimeout(() => mine === asked && showList(), READ_AGAIN_AFTER);
}

search.oninput = () => {
  hidePlayer();
  showList();
};
part("more").onclick = () => showList(part("matches").children.length);
part("leave-labels").onclick = () => dialog.close();
