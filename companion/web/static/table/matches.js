import { drawBoard } from "./board.js";
import { $, api, element } from "./common.js";
import { stepsOf } from "./steps.js";

let steps = [];

function showStep(index) {
  $("step").value = index;
  const step = steps[$("step").value];
  drawBoard($("past-board"), step.board, step);
  $("past-step").textContent = step.caption;
}

async function showAnalysis(id) {
  $("analysis").textContent = "Analysing…";
  const { players } = await api(`matches/${id}/analysis`).finally(() => ($("analysis").textContent = ""));
  $("analysis").append(...players.flatMap((player) => [
    element("h3", "", `${player.name}: error rate ${player.error_rate}`),
    ...player.worst.map((m) => element("p", "hint", `${m.game}.${m.turn}  ${m.dice}: ${m.played}, better ${m.best} (−${m.loss.toFixed(3)})`)),
  ]));
}

async function showMatch(id) {
  const match = await api(`matches/${id}`);
  steps = stepsOf(match);
  $("past").hidden = false;
  $("past-title").textContent = `${match.names[0]} ${match.score.join(" – ")} ${match.names[1]}`;
  $("step").max = steps.length - 1;
  for (const link of document.querySelectorAll("[data-format]")) link.href = `api/matches/${id}/download.${link.dataset.format}`;
  $("analysis").replaceChildren();
  $("analyse").hidden = !match.finished;
  $("analyse").onclick = () => showAnalysis(id);
  $("past-pictures").onclick = () => dispatchEvent(new CustomEvent("open-tab", { detail: { tab: "disputes", match: { id, names: match.names } } }));
  showStep(0);
  scrollTo(0, 0);
}

export async function showMatches() {
  $("match-list").replaceChildren(...(await api("matches")).map((match) => {
    const button = element("button", "",
      element("span", "play", `${match.names[0]} ${match.score.join(" – ")} ${match.names[1]}`),
      element("span", "who", match.finished ? match.began.slice(0, 10) : "in play"));
    button.onclick = () => showMatch(match.id);
    return element("li", "", button);
  }));
}

$("step").oninput = () => showStep($("step").value);
$("back").onclick = () => showStep(Number($("step").value) - 1);
$("forward").onclick = () => showStep(Number($("step").value) + 1);
