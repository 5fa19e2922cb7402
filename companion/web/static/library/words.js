// Sizes, dates and addresses of the library.

/** @param {number} bytes */
export const sizeWords = (bytes) =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

/** @param {string} day As 2026-12-31. */
export const dateWords = (day) =>
  new Date(`${day}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {string} text As 2-1. */
export const scoreOf = (text) => text.split(/[-:]/).map(Number);
