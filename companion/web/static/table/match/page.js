// Which match the page shows.

const query = new URLSearchParams(location.search);
const ticket = query.get("record");

/** A club's record, a table's match, or the one match of a file. */
export const source = ticket ? "club" : query.has("file") ? "file" : "table";
export const number = Number(query.get("match") ?? 1);
export const path = ticket ? `records/${encodeURIComponent(ticket)}` : `matches/${number}`;
