// Following what a server sends as it happens.

const TRY_AGAIN_AFTER = 2000;

/**
 * The page's #offline is shown while the connection is lost. A server that says something every
 * few seconds is given up after that much `silence`, in milliseconds.
 * @template Message
 * @param {string} path
 * @param {(message: Message, first: boolean) => void} onMessage `first` is on a new connection.
 * @param {number} [silence]
 */
export function follow(path, onMessage, silence = 0) {
  const source = new EventSource(`api/${path}`);
  const showOffline = (/** @type {boolean} */ lost) =>
    document.getElementById("offline")?.toggleAttribute("hidden", !lost);
  let [watchdog, first] = [0, true];

  function lose() {
    clearTimeout(watchdog);
    source.close();
    showOffline(true);
    setTimeout(() => follow(path, onMessage, silence), TRY_AGAIN_AFTER);
  }
  source.onerror = lose;
  source.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    if (silence) watchdog = setTimeout(lose, silence);
    showOffline(false);
    const fresh = first;
    first = false;
    if (data !== "null") onMessage(JSON.parse(data), fresh);
  };
}
