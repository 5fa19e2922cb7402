// The view for a TV, and for a spectator's phone.

import { showLive } from "./live.js";
import { spectate } from "./spectators.js";

spectate((state) => showLive(state, true));
