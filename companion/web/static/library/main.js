// The library: logging in, and sending each file that is dropped where its kind belongs.

import { api } from "../common/api.js";
import { element, find, part } from "../common/dom.js";
import { onLogin } from "../common/forms.js";
import { Refusal } from "../common/refusals.js";
import { matchPage, route } from "../common/router.js";
import { plural } from "../common/words.js";
import { showList } from "./list.js";
import { startPhones } from "./phones.js";
import { openPhotograph } from "./photograph.js";
import { upload } from "./upload.js";
import { followVideos } from "./videos.js";

const VIDEO = /\.(mp4|mov|m4v|mkv|webm|avi|mts|m2ts|ts|3gp|mpe?g|wmv)$/i;
const PICTURE = /\.(jpe?g|png|heic|heif|webp|bmp)$/i;
const LARGEST = { match: 10e6, picture: 60e6 };
const picker = find("files", HTMLInputElement);

/** @param {...unknown} words */
const report = (...words) => part("added").prepend(element("li", "", ...words));

/** @param {File} file */
async function addMatch(file) {
  const { id, known, faults } = await api(
    `library/files?name=${encodeURIComponent(file.name)}`,
    file,
  );
  const link = element("a", "", file.name);
  link.href = matchPage(id);
  const found = faults ? `, with ${plural(faults, "fault")}` : "";
  report(link, known ? " is in the library already." : ` is added${found}.`);
}

/** @param {File} file */
async function add(file) {
  if (file.type.startsWith("video/") || VIDEO.test(file.name)) return upload(file, report);
  const kind = file.type.startsWith("image/") || PICTURE.test(file.name) ? "picture" : "match";
  if (file.size > LARGEST[kind]) {
    throw new Refusal(`${file.name} is over the limit of ${LARGEST[kind] / 1e6} MB for a ${kind}`);
  }
  return kind === "picture" ? openPhotograph(file) : addMatch(file);
}

/** @param {File[]} files */
async function addAll(files) {
  for (const file of files) {
    await add(file).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      const named = error.words.startsWith(file.name);
      report(element("span", "reason", named ? error.words : error.message));
    });
  }
  await showList();
}

async function open() {
  const { director } = await api("session");
  part("login").hidden = director;
  part("library").hidden = !director;
  if (!director) return part("pin").focus();
  followVideos();
  await Promise.all([showList(), startPhones()]);
}

picker.onchange = () => {
  addAll([...(picker.files ?? [])]);
  picker.value = "";
};
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  if (!part("library").hidden) addAll([...(event.dataTransfer?.files ?? [])]);
});
addEventListener("locked", open);
onLogin(open);
route(open);
