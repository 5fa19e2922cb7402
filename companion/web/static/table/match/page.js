// Which match the page shows.

const query = new URLSearchParams(location.search);
const ticket = query.get("record");

const shelved = query.get("library");

/** A club's record, a match of the library or of a table, or the one match of a file. */
export const source = ticket ? "club" : shelved ? "library" : query.has("file") ? "file" : "table";
export const number = Number(shelved ?? query.get("match") ?? 1);
export const path = ticket
  ? `records/${encodeURIComponent(ticket)}`
  : `${shelved ? "library/" : ""}matches/${number}`;
