// The QR code by which a phone opens this page.

import { api } from "../common/api.js";
import { find, part } from "../common/dom.js";

async function showCode() {
  let phones = await api("phones");
  if (!phones.link && phones.switchable) {
    await api("phones", { on: true });
    phones = await api("phones");
  }
  const code = find("code", HTMLImageElement);
  code.hidden = !phones.link;
  if (phones.link) code.src = `api/phones/code.svg?${Date.now()}`;
  part("phone-words").textContent = phones.link
    ? `Scan this with a phone on the same network, or open ${phones.link} there.`
    : "No phone can reach this page: it is on no network, or listens only on this computer.";
  part("phones-off").hidden = !phones.switchable;
  find("phone", HTMLDialogElement).showModal();
}

export async function startPhones() {
  const { switchable } = await api("phones");
  part("home").hidden = switchable; // a table or a club has other pages
  part("use-phone").hidden = matchMedia("(hover: none)").matches;
}

part("use-phone").onclick = showCode;
part("phones-off").onclick = () => api("phones", { on: false });
