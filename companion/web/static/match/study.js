// The analysis that is shown. The other parts listen for "change".

/** @import { Analysis, Judgement } from "api/table" */

/** @param {Judgement} judgement */
export const isCube = ({ kind }) => kind !== "play";

class Study extends EventTarget {
  /** @type {Analysis | null} */
  analysis = null;

  /** @param {Analysis | null} analysis */
  show(analysis) {
    this.analysis = analysis;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * The decisions at a step: whether to double comes before the play.
   * @param {{ number: number, index: number }} frame
   */
  decisionsAt({ number, index }) {
    const { mistakes = [], correct = [] } = this.analysis ?? {};
    return [...mistakes, ...correct]
      .filter(({ game, step }) => game === number && step === index)
      .sort((one, other) => Number(isCube(other)) - Number(isCube(one)));
  }

  /** @param {{ number: number, index: number }} frame */
  luckAt({ number, index }) {
    return this.analysis?.luck?.find(({ game, step }) => game === number && step === index)?.value;
  }

  /** Those that have a mark, the worst first. */
  get marked() {
    const all = this.analysis?.mistakes.filter(({ mark }) => mark) ?? [];
    return all.sort((one, other) => other.loss - one.loss);
  }
}

export const study = new Study();
