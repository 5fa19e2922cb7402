import { START } from "./board.js";

// A match as a list of boards with captions.
export function stepsOf({ games, names }) {
  if (!games.length) return [{ board: START, caption: "Nothing has been played." }];
  return games.flatMap((game, index) => {
    const label = `Game ${index + 1}`, result = game.result;
    const played = game.steps.map((step) => {
      const said = [step.dice?.join("-"), step.text, step.reason && `(illegal: ${step.reason})`];
      return { ...step, caption: `${label}, ${names[step.player]}: ${said.filter(Boolean).join(" ")}` };
    });
    const ending = result && { board: (played.at(-1) ?? { board: START }).board, caption: `${label}: ${names[result.winner]} wins ${result.points}` };
    return [{ board: START, caption: `${label}, at ${game.score.join("-")}` }, ...played, ...(ending ? [ending] : [])];
  });
}
