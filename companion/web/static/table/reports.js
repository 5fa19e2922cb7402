// "That was wrong": saving the table's last minute, and fetching what has been saved.

/** @import { ReportView } from "api/table" */
import { api } from "../common/api.js";
import { sheet } from "../common/dialogs.js";
import { element, hint, link, part, parts } from "../common/dom.js";
import { say } from "../common/refusals.js";

/** @param {ReportView} report */
function row({ name, bytes }) {
  const size = element("span", "who", `${Math.ceil(bytes / 1e6)} MB`);
  return element("li", "", link(element("span", "play", name), `api/reports/${name}`), size);
}

export async function showReports() {
  part("reports").replaceChildren(...(await api("reports")).map(row));
}

async function save() {
  say("Saving the last minute.", 60);
  const { name } = await api("reports", {});
  say("");
  const lines = [
    "It holds the last minute's pictures and the match so far, and no PIN, key or seed.",
    "It stays on the box until you download it. The Set-up tab lists it too.",
  ];
  const download = Object.assign(link("", `api/reports/${name}`), { download: name });
  const dialog = sheet(
    `Saved as ${name}`,
    lines.map((line) => hint(line)),
    "Download it",
    () => download.click(),
  );
  dialog.querySelector("button:last-child")?.replaceChildren("Later");
  await showReports();
}

for (const button of parts(".report")) button.onclick = save;
