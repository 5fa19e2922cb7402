// Sizes, times and dates as people write them.

/**
 * @param {number} count
 * @param {string} one
 */
export const plural = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {number} bytes */
export const sizeWords = (bytes) =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

/** @param {string} day As 2026-12-31. */
export const dateWords = (day) =>
  new Date(`${day}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {string} text As 2-1. */
export const scoreOf = (text) => text.split(/[-:]/).map(Number);

/** @param {number} id */
export const matchPage = (id) => `match.html?library=${id}`;
