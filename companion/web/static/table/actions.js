// The players' buttons, named for what they do now.

/** @import { ActionView, LiveState } from "api/table" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { button, element, part } from "../common/dom.js";
import { capital } from "../common/words.js";
import { BY_HAND, handsStill } from "./virtual.js";

const DOUBLE_TAP = 400; // milliseconds: by then another button may be under the finger
let [shown, tappedAt] = ["", -DOUBLE_TAP];
/** @type {{ dialog: HTMLDialogElement, about: ActionView } | null} */
let asking = null;

/** @param {ActionView} action */
async function send({ deed, player, option, stake }) {
  await handsStill(); // the move must be under the camera before the turn is ended
  await api("action", { deed, player, option, stake });
}

/** @param {ActionView} action */
async function tap(action) {
  if (performance.now() - tappedAt < DOUBLE_TAP) return;
  tappedAt = performance.now();
  const { to_confirm: words, label } = action;
  if (!words) return send(action);
  const dialog = sheet(`${label}?`, [element("p", "", words)], label, () => send(action));
  asking = { dialog, about: action };
}

/**
 * @param {string} name
 * @param {ActionView[]} sizes
 */
function resign(name, sizes) {
  const choices = sizes.map(({ option }, index) => {
    const choice = { type: "radio", name: "size", value: index, checked: !index };
    return element("label", "check", Object.assign(element("input", ""), choice), capital(option));
  });
  const dialog = sheet(`${name} resigns`, choices, "Offer to resign", (fields) =>
    send(sizes[Number(/** @type {RadioNodeList} */ (fields.namedItem("size")).value)]),
  );
  asking = { dialog, about: sizes[0] };
}

/** @param {ActionView} action */
const buttonFor = (action) => button(action.label, () => tap(action), action.main ? "primary" : "");

/**
 * @param {string} name
 * @param {ActionView[]} own
 */
function side(name, own) {
  const sizes = own.filter(({ deed }) => deed === "resign");
  const others = own.filter(({ deed }) => deed !== "resign").map(buttonFor);
  const last = sizes.length > 0 && button("Resign", () => resign(name, sizes), "quiet");
  const group = element("div", "side", element("div", "deeds", ...others), last);
  group.setAttribute("role", "group");
  group.setAttribute("aria-label", name);
  return group;
}

/**
 * @param {LiveState} state
 * @param {boolean} atVirtualTable Its hands turn a real cube, and throw real dice.
 */
export function showActions({ names, real_dice, ...state }, atVirtualTable) {
  const byHand = atVirtualTable && real_dice ? BY_HAND : [];
  const actions = state.actions.filter(({ deed, main }) => main || !byHand.includes(deed));
  const wanted = JSON.stringify([names, actions]);
  if (wanted === shown) return; // a clock's tick would take the button from under a finger
  shown = wanted;
  if (asking && !wanted.includes(JSON.stringify(asking.about))) asking.dialog.close();
  const owned = names.map((_, one) => actions.filter(({ player }) => player === one));
  const sides = owned.some((own) => own.length)
    ? names.map((name, one) => side(name, owned[one]))
    : [];
  const shared = actions.filter(({ player, deed }) => player === null && deed !== "pause");
  part("actions").replaceChildren(...sides, ...shared.map(buttonFor));
  const pause = actions.find(({ deed }) => deed === "pause");
  Object.assign(part("pause"), { disabled: !pause, onclick: () => pause && tap(pause) });
}
