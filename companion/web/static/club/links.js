// The links that make a phone a member's own: one on the screen, or all of them on paper.

/** @import { PhoneLink } from "api/club" */

import { api } from "../common/api.js";
import { ask, sheet } from "../common/dialogs.js";
import { button, element, hint, inputOf } from "../common/dom.js";
import { say } from "../common/refusals.js";
import { field } from "./parts.js";

/** @param {PhoneLink} link */
function qrCode({ id, name }) {
  const src = `api/members/${id}/link.svg`;
  return Object.assign(element("img", "qr"), { src, alt: `The QR code of ${name}` });
}

/** @param {number} id */
export async function showLink(id) {
  const link = await api(`members/${id}/link`, {});
  const revoke = async () => {
    const loss = `No phone can act for ${link.name} until you give out the new link.`;
    if (!(await ask("Revoke the link", [loss], "Revoke"))) return;
    await api(`members/${id}/revoke`, {});
    dialog.close();
    say(`The old link of ${link.name} no longer works.`);
  };
  const address = field("Or send this link", "link", link.url, { readOnly: true });
  inputOf(address).onfocus = () => inputOf(address).select();
  const parts = [qrCode(link), address, hint(`Whoever has it can act as ${link.name}.`)];
  const dialog = sheet(
    `The link of ${link.name}`,
    parts,
    "Done",
    () => {},
    button("Revoke", revoke),
  );
}

export async function linksPage() {
  const links = await api("members/links", {});
  const cards = links.map((link) =>
    element("figure", "", qrCode(link), element("figcaption", "", link.name)),
  );
  return [
    element(
      "div",
      "spaced screen",
      hint("Cut these up, and give each member only their own."),
      button("Print", () => print()),
    ),
    element("div", "cards", ...cards),
  ];
}
