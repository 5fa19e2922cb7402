import { follow, showLive } from "./live.js";

follow(showLive, Number(new URLSearchParams(location.search).get("delay")) || 0);
