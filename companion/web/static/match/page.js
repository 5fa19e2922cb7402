// Which match the page shows.

const query = new URLSearchParams(location.search);
const ticket = query.get("record");

const shelved = query.get("library");

/** A club's record, a match of the library or of a table, or the one match of a file. */
export const source = ticket ? "club" : shelved ? "library" : query.has("file") ? "file" : "table";
/** The player whose mistake is set as a puzzle. */
export const puzzled = query.get("puzzle");
export const number = Number(shelved ?? query.get("match") ?? 1);
/** @type {`records/${string}` | `library/matches/${number}` | `matches/${number}`} */
export const path = ticket
  ? `records/${encodeURIComponent(ticket)}`
  : `${shelved ? "library/" : ""}matches/${number}`;
