// A Pi with no internet does not know the date, so the director's browser tells it.

import { api } from "./api.js";

/** A failure is passed over, since the next connection tries again. */
export const tellTime = () => api("time", { time: Date.now() / 1000 }).catch(() => {});
