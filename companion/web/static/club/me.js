// A member's own page: checking in, where to play, reporting a result, and friendly matches.

/** @import { OwnPage, OwnMatch, OwnInvitation } from "api/club" */

import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, inputOf, link, row } from "../common/dom.js";
import { Refusal, say } from "../common/refusals.js";
import { card, choice, field, tick } from "./parts.js";
import { redraw } from "./state.js";

/** @param {string} secret from the member's link */
export async function signIn(secret) {
  await api("me/login", { link: secret });
  localStorage.member = "yes";
}

/** @returns {Promise<OwnPage | null>} null where the phone is nobody's */
export async function fetchMe() {
  if (!localStorage.member) return null;
  return api("me").catch((error) => {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    localStorage.removeItem("member");
    say(error.message);
    return null;
  });
}

/** @param {OwnPage} me */
export function headline(me) {
  const [first] = me.matches;
  const urgent = first && (first.claim ? !first.claim.mine : first.called);
  const node = link(element("strong", "", me.headline), "#me", "headline screen");
  node.classList.toggle("urgent", Boolean(urgent));
  node.append(element("small", "", me.detail));
  return node;
}

/** @param {OwnMatch} match */
function reportResult({ event, key, opponent, length, at_box: atBox }) {
  const sides = ["I won", `${opponent} won`].map((label) => tick(label, "winner", false, "radio"));
  for (const side of sides) inputOf(side).required = true;
  const limits = { type: "number", min: 0, max: length - 1, inputMode: "numeric" };
  const points = field("Loser's points, if known", "points", "", limits);
  const parts = [
    atBox && hint("The box sends the result by itself. Report it here only if it cannot."),
    element("fieldset", "winners", ...sides),
    points,
    hint(`It counts when ${opponent} confirms it.`),
  ];
  sheet(`Against ${opponent}, to ${length}`, parts, "Send", () => {
    const given = inputOf(points).value;
    const won = inputOf(sides[0]).checked;
    return api("me/result", { event, key, won, points: given === "" ? null : Number(given) });
  });
}

/** @param {OwnMatch} match */
function matchActs(match) {
  const { event, key, claim } = match;
  const object = () => api("me/object", { event, key });
  if (!claim) {
    const cancel = async () =>
      (await ask("Cancel the match", [`You will not play ${match.opponent}.`], "Yes, cancel it")) &&
      api("me/cancel", { event, key });
    const likely = match.called && !match.at_box;
    return row(
      button("Report the result", () => reportResult(match), likely ? "primary" : ""),
      match.friendly && button("Cancel the match", cancel),
    );
  }
  const agree = () => api("me/result", { event, key, won: claim.won, points: claim.points });
  const wrong = button("That is wrong", claim.guessed ? () => reportResult(match) : object);
  const acts = claim.mine
    ? [button("Take it back", object)]
    : [button("Confirm", agree, "primary"), !claim.disputed && wrong];
  const other = claim.guessed ? "The box guesses" : `${match.opponent} says`;
  const said = `${claim.mine ? "You say" : other}: ${match.reported}.`;
  return element("div", "", element("p", "claim", said), row(...acts));
}

/** @param {OwnMatch} match */
function matchCard(match) {
  const facts = [match.event_name, match.title, `to ${match.length}`];
  if (match.away.includes(match.opponent)) facts.push("not here");
  return card(`Against ${match.opponent}`, hint(facts.join(" · ")), matchActs(match));
}

/** @param {OwnInvitation} invitation */
function invitationCard({ id: opponent, name, length, mine }) {
  const decline = () => api("me/decline", { opponent });
  if (mine) {
    return card(`You have invited ${name}, to ${length}`, button("Take it back", decline));
  }
  const accept = button("Accept", () => api("me/invite", { opponent, length }), "primary");
  const title = `${name} invites you to a rated match to ${length}`;
  return card(title, row(accept, button("No, thanks", decline)));
}

/** @param {OwnPage} me */
function invite({ opponents }) {
  if (!opponents.length) throw new Refusal("nobody else is checked in");
  const names = opponents.map(({ id, name }) => [id, name]);
  const who = choice("Opponent", "opponent", opponents[0].id, names);
  const length = field("Match length", "to", 5, {
    type: "number",
    min: 1,
    max: 99,
    required: true,
  });
  const parts = [who, length, hint("It is rated, and is called once your opponent accepts.")];
  sheet("A friendly match", parts, "Invite", () =>
    api("me/invite", {
      opponent: Number(inputOf(who).value),
      length: inputOf(length).valueAsNumber,
    }),
  );
}

/** @param {OwnPage} me */
async function checkOut({ matches, entries }) {
  const losses = [
    ...entries.filter(({ entered }) => entered).map(({ name }) => `You leave ${name}.`),
    ...matches
      .filter(({ called, claim }) => called && !claim)
      .map(({ opponent }) => `Your match with ${opponent} has no result yet.`),
  ];
  if (losses.length && !(await ask("Check out", losses, "Check out"))) return;
  await api("me/presence", { here: false });
}

/** @param {OwnPage} me */
function presenceActs(me) {
  const entries = me.entries.map(({ id: event, name, entered }) => {
    const label = entered ? `Leave ${name}` : `${me.here ? "Enter" : "Check in for"} ${name}`;
    const act = () => api("me/entry", { event, entered: !entered });
    return button(label, act, entered ? "" : "primary");
  });
  const checkIn = () => api("me/presence", { here: true });
  const offered = me.entries.some(({ entered }) => !entered);
  return element(
    "div",
    "stack",
    ...entries,
    !me.here && button(offered ? "Only check in" : "Check in", checkIn, offered ? "" : "primary"),
    me.here && button("Play a friendly match", async () => invite(me)),
    me.here && button("Check out", () => checkOut(me)),
  );
}

async function signOut() {
  if (!(await ask("Sign out", ["You will need your link or QR code again."], "Sign out"))) return;
  await api("me/logout", {});
  localStorage.removeItem("member");
  redraw();
}

let othersOpen = false;

/** @param {OwnPage | null} me */
export function mePage(me) {
  if (!me) return [card("Your own page", hint("Ask the director for your link or QR code."))];
  const now = me.matches.filter((match) => match.called || match.claim || match.friendly);
  const later = me.matches.filter((match) => !now.includes(match));
  const summary = element("summary", "", `Still to play: ${later.length}`);
  const others = element("details", "", summary, ...later.map(matchCard));
  others.open = othersOpen;
  others.ontoggle = () => {
    othersOpen = others.open;
  };
  return [
    element(
      "div",
      "narrow",
      ...now.map(matchCard),
      ...me.invitations.map(invitationCard),
      card(me.name, presenceActs(me)),
      later.length > 0 && others,
      row(
        link("My matches and rating", `#player/${me.id}`),
        link("Director", "#director"),
        button("Sign out", signOut, "link"),
      ),
    ),
  ];
}
