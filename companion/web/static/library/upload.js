// Sending a video in the pieces that the server asks for, through any break in the connection.

/** @import { VideoView } from "api/table" */
import { api } from "../common/api.js";
import { NoAnswer } from "../common/refusals.js";
import { askAbout, noteTrouble, sending } from "./videos.js";

const SAMPLE = 30_000;
const TRY_AGAIN_AFTER = 2000;

/**
 * @param {File} file
 * @param {VideoView} video
 */
async function sendPieces(file, video) {
  for (let piece = video.next_piece; piece; ) {
    try {
      // Read first, so that a file which has gone is not taken for a broken connection.
      const bytes = new Blob([await file.slice(piece[0], piece[1]).arrayBuffer()]);
      const now = await api(`library/pieces?key=${video.id}&start=${piece[0]}`, bytes);
      piece = now.next_piece;
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      await new Promise((resume) => setTimeout(resume, TRY_AGAIN_AFTER));
    }
  }
}

/**
 * Returns once the sending has begun.
 * @param {File} file
 * @param {(words: string) => void} report
 */
export async function upload(file, report) {
  const starts = [0, file.size / 2, file.size - SAMPLE].map((at) => Math.max(Math.floor(at), 0));
  const sample = new Blob(starts.map((start) => file.slice(start, start + SAMPLE)));
  const query = new URLSearchParams({ name: file.name, size: String(file.size) });
  const video = await api(`library/videos?${query}`, sample);
  if (video.state === "finished") return report(`${file.name} is in the library already.`);
  if (sending.has(video.id)) return;
  sending.add(video.id);
  askAbout(video);
  sendPieces(file, video)
    .catch((error) => noteTrouble(video, error.message))
    .finally(() => sending.delete(video.id));
}

addEventListener("beforeunload", (event) => sending.size && event.preventDefault());
