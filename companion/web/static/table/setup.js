import { shape, spotOf } from "./board.js";
import { $, api, onSubmit, toast } from "./common.js";

const form = $("new-match"), fields = [...form.elements].filter((field) => field.name);
let corners = null, byHand = false, dragged = null, timer;

function drawHandles(size) {
  const svg = $("corners");
  svg.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
  svg.replaceChildren();
  const outline = shape(svg, "polygon", { points: corners.join(" ") });
  corners.forEach(([cx, cy], index) => {
    const handle = shape(svg, "circle", { cx, cy, r: size[0] / 28 });
    handle.onpointerdown = (event) => {
      dragged = handle;
      byHand = true;
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = (event) => {
      if (dragged !== handle) return;
      const { x, y } = spotOf(svg, event);
      corners[index] = [x, y];
      handle.setAttribute("cx", x);
      handle.setAttribute("cy", y);
      outline.setAttribute("points", corners.join(" "));
    };
    handle.onpointercancel = () => (dragged = null);
    handle.onpointerup = async () => {
      dragged = null;
      await api("corners", { corners }); // refused until all four are near enough
      byHand = false;
      toast("The board is found there.");
    };
  });
}

async function watchCamera() {
  clearTimeout(timer);
  if ($("setup").hidden) return;
  timer = setTimeout(watchCamera, 1500);
  const response = await fetch("api/camera"), view = await response.json();
  if (!response.ok) return void ($("advice").textContent = `No view: ${view.detail}.`);
  $("camera").src = `api/camera.jpg?${performance.now()}`;
  const counted = view.checkers && `${view.checkers[0]} light and ${view.checkers[1]} dark checkers seen.`;
  $("advice").textContent = [counted ?? "Looking for the board.", view.advice].filter(Boolean).join(" ");
  if (byHand) return;
  const inset = [[0.15, 0.15], [0.85, 0.15], [0.85, 0.85], [0.15, 0.85]];
  corners = view.corners ?? inset.map((corner) => corner.map((share, axis) => share * view.size[axis]));
  drawHandles(view.size);
}

function showRules() {
  const money = form.elements["match.length"].value === "0";
  $("dice-rules").hidden = form.elements["match.dice"].value !== "real";
  $("match-rules").hidden = money;
  $("money-rules").hidden = !money;
}

export async function showSetUp() {
  byHand = false;
  form.inert = true;
  watchCamera();
  const settings = await api("settings");
  for (const field of fields) {
    const [section, key] = field.name.split(".");
    field[field.type === "checkbox" ? "checked" : "value"] = settings[section][key];
  }
  form.inert = false;
  showRules();
}

form.oninput = showRules;
onSubmit(form, async () => {
  const state = await api("state"), body = { players: {}, match: {}, clock: {} };
  const inPlay = state.phase !== "match-over" && (state.game > 1 || state.moves.length);
  if (inPlay && !confirm("This ends the match that is being played.")) return;
  for (const field of fields) {
    const [section, key] = field.name.split(".");
    body[section][key] = field.type === "checkbox" ? field.checked : field.value;
  }
  await api("match", body);
  dispatchEvent(new CustomEvent("open-tab", { detail: { tab: "live" } }));
});
