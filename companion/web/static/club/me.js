// A member's own page: checking in, where to play, reporting a result, and friendly matches.

/** @import { OwnPage, OwnMatch, OwnInvitation } from "api/club" */

import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, inputOf, link, row } from "../common/dom.js";
import { Refusal, say } from "../common/refusals.js";
import { act } from "./acts.js";
import { card, choice, field, folder, textOf, tick } from "./parts.js";
import { redraw, state } from "./state.js";
import { dayWords } from "./words.js";

/** @param {string} secret from the member's link */
export async function signIn(secret) {
  await api("me/login", { link: secret });
  localStorage.member = "yes";
}

/**
 * A link that is refused is still tried, since it works again when its member is no longer hidden.
 * @returns {Promise<OwnPage | null>} null where the phone is nobody's
 */
export async function fetchMe() {
  if (!localStorage.member) return null;
  try {
    const me = await api("me");
    localStorage.member = "yes";
    return me;
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    if (localStorage.member !== "refused") say(error.message);
    localStorage.member = "refused";
    return null;
  }
}

/** @param {OwnPage} me */
export function headline(me) {
  const [first] = me.matches;
  const urgent =
    first && (first.claim ? !first.claim.mine : first.called || first.offer === "invited");
  const node = link(element("strong", "", me.headline), "#me", "headline screen");
  node.classList.toggle("urgent", Boolean(urgent));
  node.append(element("small", "", me.detail));
  return node;
}

/** @param {OwnMatch} match */
function reportResult({ event, key, opponent, length, at_box: atBox, league, called }) {
  const sides = ["I won", `${opponent} won`].map((label) => tick(label, "winner", false, "radio"));
  for (const side of sides) inputOf(side).required = true;
  const limits = { type: "number", min: 0, max: length - 1, inputMode: "numeric" };
  const points = field("Loser's points, if known", "points", "", limits);
  const { today } = state.club;
  const date = league && !called && field("Played on", "", today, { type: "date", max: today });
  const parts = [
    atBox && hint("The box sends the result by itself. Report it here only if it cannot."),
    element("fieldset", "winners", ...sides),
    points,
    date,
    hint(`It counts when ${opponent} confirms it.`),
  ];
  sheet(`Against ${opponent}, to ${length}`, parts, "Send", () => {
    const given = inputOf(points).value;
    const won = inputOf(sides[0]).checked;
    const played = {
      points: given === "" ? null : Number(given),
      date: (date && textOf(date)) || null,
    };
    return act("me/result", { event, key, won, ...played }, `Sent to ${opponent}.`);
  });
}

/** @param {OwnMatch} match */
function offerActs({ event, key, offer, league, called }) {
  const yes = () => act("me/reply", { event, key, yes: true }, "You have said yes.");
  const no = () => act("me/reply", { event, key, yes: false }, "It can wait.");
  const declined = offer === "declined";
  return [
    offer &&
      offer !== "accepted" &&
      button(declined ? "Play after all" : "Play now", yes, declined ? "" : "primary"),
    league && (called || (offer && !declined)) && button("Not now", no),
  ];
}

/** @param {OwnMatch} match */
function matchActs(match) {
  const { event, key, claim } = match;
  const object = () =>
    act("me/object", { event, key }, claim?.mine ? "Taken back." : "The director is told.");
  if (!claim) {
    const cancel = async () =>
      (await ask("Cancel the match", [`You will not play ${match.opponent}.`], "Yes, cancel it")) &&
      act("me/cancel", { event, key }, "The match is cancelled.");
    const likely = match.called && !match.at_box;
    return row(
      ...offerActs(match),
      button("Report the result", () => reportResult(match), likely ? "primary" : ""),
      match.friendly && button("Cancel the match", cancel),
    );
  }
  const agree = () =>
    act("me/result", { event, key, won: claim.won, points: claim.points }, "Confirmed.");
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
  if (match.friendly && match.date !== state.club.today) facts.push(dayWords(match.date));
  else if (match.away.includes(match.opponent)) facts.push("not here");
  if (match.offer === "invited") facts.push(`${match.opponent} has said yes`);
  return card(`Against ${match.opponent}`, hint(facts.join(" · ")), matchActs(match));
}

/** @param {OwnInvitation} invitation */
function invitationCard({ id: opponent, name, length, mine }) {
  const decline = () => act("me/decline", { opponent }, mine ? "Taken back." : "Declined.");
  if (mine) {
    return card(`You have invited ${name}, to ${length}`, button("Take it back", decline));
  }
  const accept = button("Accept", () => act("me/accept", { opponent }, "Accepted."), "primary");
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
    act(
      "me/invite",
      { opponent: Number(textOf(who)), length: Number(textOf(length)) },
      "The invitation is sent.",
    ),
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
  await act("me/presence", { here: false }, "You are checked out.");
}

/** @param {OwnPage} me */
function presenceActs(me) {
  const entries = me.entries.map(({ id: event, name, entered }) => {
    const label = entered ? `Leave ${name}` : `${me.here ? "Enter" : "Check in for"} ${name}`;
    const change = () =>
      act(
        "me/entry",
        { event, entered: !entered },
        `You ${entered ? "have left" : "are in"} ${name}.`,
      );
    return button(label, change, entered ? "" : "primary");
  });
  const checkIn = () => act("me/presence", { here: true }, "You are checked in.");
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

/** @param {OwnPage | null} me */
export function mePage(me) {
  if (!me) return [card("Your own page", hint("Ask the director for your link or QR code."))];
  // Of the league matches on offer, the first will do.
  const now = me.matches.filter(
    ({ called, claim, friendly, offer }, at) =>
      called ||
      claim ||
      friendly ||
      offer === "invited" ||
      offer === "accepted" ||
      (offer === "open" && !at),
  );
  const later = me.matches.filter((match) => !now.includes(match));
  const others = folder("later", `Still to play: ${later.length}`, ...later.map(matchCard));
  const events = me.events.map(({ id, name }) => link(name, `#event/${id}`, "button"));
  return [
    element(
      "div",
      "narrow",
      ...now.map(matchCard),
      ...me.invitations.map(invitationCard),
      events.length > 0 && element("div", "row spaced", ...events),
      card(me.name, presenceActs(me)),
      later.length > 0 && others,
      row(link("My matches and rating", `#player/${me.id}`), button("Sign out", signOut, "link")),
    ),
  ];
}
