// The director's desk for one event: its pools, who has paid, and the prizes.

/** @import { DeskView, EventView, Pool, PoolView } from "api/club" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { button, element, hint, link } from "../common/dom.js";
import { act } from "./acts.js";
import {
  card,
  field,
  grid,
  isTicked,
  numberField,
  numberOf,
  numbersOf,
  pair,
  repeated,
  textOf,
  tick,
  tools,
} from "./parts.js";
import { ticks } from "./presence.js";
import { nameSearch } from "./search.js";
import { FLIGHTS, moneyWords, placeWords } from "./words.js";

const search = nameSearch();

/**
 * @param {string} label
 * @param {number | undefined} hundredths
 */
const moneyField = (label, hundredths, attributes = {}) =>
  numberField(label, hundredths ? hundredths / 100 : null, { step: 0.01, max: 1e8, ...attributes });

/** @param {HTMLLabelElement} label */
const moneyOf = (label) => Math.round(numberOf(label) * 100);

/**
 * @param {EventView} event
 * @param {DeskView} desk
 */
function editPools({ id, plan }, desk) {
  const knockout = plan.format === "knockout";
  const lower = [plan.consolation && "consolation", plan.last_chance && "last-chance"];
  const flights = ["main", ...(knockout ? lower : [])].filter(Boolean).map(String);
  let last = Math.max(0, ...desk.pools.map(({ pool }) => pool.id));
  /** @returns {Pool} */
  const fresh = () => ({
    id: ++last,
    name: last > 1 ? "Side pool" : "Entry",
    fee: 0,
    re_entry: 0,
    added: 0,
    optional: last > 1,
    shares: { main: [50, 30, 20] },
  });
  /** @param {Pool} pool */
  function poolFields(pool) {
    const name = field("Pool", "", pool.name, { required: true, maxLength: 40 });
    const fee = moneyField("Fee", pool.fee, { required: true });
    const again = moneyField("For a re-entry", pool.re_entry);
    const added = moneyField("Added by a sponsor", pool.added);
    const optional = tick("Optional: only those who pay can win it", "", pool.optional);
    const shares = flights.map((flight) =>
      field(`${FLIGHTS[flight]}: % for 1st, 2nd…`, "", pool.shares[flight]?.join(", ")),
    );
    const read = () => ({
      id: pool.id,
      name: textOf(name),
      fee: moneyOf(fee),
      re_entry: moneyOf(again),
      added: moneyOf(added),
      optional: isTicked(optional),
      shares: Object.fromEntries(flights.map((flight, at) => [flight, numbersOf(shares[at])])),
    });
    return { parts: [pair(name, fee, again, added), optional, ...shares], read };
  }
  const known = desk.pools.length ? desk.pools.map(({ pool }) => pool) : [fresh()];
  const pools = repeated(known, poolFields, fresh, ["Add a side pool", "Remove this pool"]);
  const unit = moneyField("Prizes are whole multiples of", desk.round_to, {
    min: 0.01,
    required: true,
  });
  const note = hint("The club keeps what the percentages leave. Joint places share their prizes.");
  sheet("Fees and prizes", [pools.node, note, unit], "Save", () =>
    act(
      `events/${id}/desk`,
      { pools: pools.read(), round_to: moneyOf(unit) },
      "The pools are saved.",
    ),
  );
}

/** @param {number[]} amounts */
const total = (amounts) => amounts.reduce((sum, amount) => sum + amount, 0);

/**
 * @param {PoolView} view
 * @param {DeskView["names"]} names
 */
function prizeList({ pool, account }, names) {
  const several = new Set(account.prizes.map(({ flight }) => flight)).size > 1;
  /** @type {unknown[][]} */
  const rows = account.prizes.map((prize) => {
    const who = element(
      "div",
      "",
      prize.player ? names[prize.player] : "to be decided",
      several && hint(FLIGHTS[prize.flight]),
    );
    return [placeWords(prize), who, moneyWords(prize.amount)];
  });
  const refunds = Object.entries(account.refunds);
  rows.push(
    ...refunds.map(([player, amount]) => ["", `Refund to ${names[player]}`, moneyWords(amount)]),
  );
  if (account.kept) rows.push(["", "The club", moneyWords(account.kept)]);
  const out = total([
    ...account.prizes.map(({ amount }) => amount),
    ...Object.values(account.refunds),
    account.kept,
  ]);
  rows.push(["", element("strong", "", "In all"), element("strong", "total", moneyWords(out))]);
  const owed = total(Object.values(account.owed));
  const facts = [
    `${moneyWords(account.taken)} taken`,
    account.added && `${moneyWords(account.added)} added`,
    owed && `${moneyWords(owed)} still owed`,
  ];
  const node = card(
    `${pool.name}: prizes`,
    hint(facts.filter(Boolean).join(" · ")),
    grid(["", "", ""], rows),
  );
  node.classList.add("prizes");
  return node;
}

/**
 * @param {number} event
 * @param {PoolView} view
 * @param {DeskView["names"]} names
 */
function payments(event, { pool, paid, account }, names) {
  /**
   * @param {number[]} players
   * @param {boolean} settled
   */
  const set = (players, settled) =>
    act(
      `events/${event}/paid`,
      { pool: pool.id, players, paid: settled },
      settled ? "Paid." : "Marked as unpaid.",
    );
  /** @param {string} id */
  function remark(id) {
    if (account.refunds[id]) return ` (due ${moneyWords(account.refunds[id])} back)`;
    return account.owed[id] && id in paid ? ` (owes ${moneyWords(account.owed[id])})` : "";
  }
  const players = Object.entries(names)
    .map(([id, name]) => ({ id: Number(id), name: name + remark(id) }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const labels = ticks(
    players,
    ({ id }) => id in paid && !account.owed[id],
    (id, settled) => set([id], settled || id in account.refunds),
  );
  const owing = Object.keys(account.owed).map(Number);
  const title = `${pool.name}, ${moneyWords(pool.fee)} each: ${Object.keys(paid).length} paid`;
  const all =
    owing.length > 1 && tools(button(`All ${owing.length} have paid`, () => set(owing, true)));
  const node = card(title, all, element("div", "ticks", ...labels));
  node.classList.add("screen", "payments");
  return { node, labels };
}

/** @param {string} id */
export async function deskPage(id) {
  const [event, desk] = await Promise.all([api(`events/${id}`), api(`events/${id}/desk`)]);
  const lists = desk.pools.map((pool) => payments(event.id, pool, desk.names));
  const paying = [
    ...search.over(lists.flatMap(({ labels }) => labels)),
    ...lists.map(({ node }) => node),
  ];
  const prizes = desk.pools.map((pool) => prizeList(pool, desk.names));
  return [
    element("h1", "", `${event.plan.name}: the desk`),
    element(
      "p",
      "hint screen",
      "Only the director sees this. It keeps the sums, and takes no payments.",
    ),
    tools(
      button("Fees and prizes", () => editPools(event, desk), lists.length ? "" : "primary"),
      link("The event", `#event/${id}`, "button"),
      lists.length > 0 && button("Print the prizes", () => print()),
    ),
    ...(!lists.length ? [] : event.finished ? [...prizes, ...paying] : [...paying, ...prizes]),
  ];
}
