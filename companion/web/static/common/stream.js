// Following what a server sends as it happens.

const TRY_AGAIN_AFTER = 2000;

/**
 * The page's #offline is shown while the connection is lost. A server that says something every
 * few seconds is given up after that much `silence`, in milliseconds. What is returned connects anew.
 * @template Message
 * @param {string} path
 * @param {(message: Message, first: boolean) => void} onMessage `first` is on a new connection.
 * @param {number} [silence]
 */
export function follow(path, onMessage, silence = 0) {
  /** @param {boolean} lost */
  function showOffline(lost) {
    document.getElementById("offline")?.toggleAttribute("hidden", !lost);
    document.body.classList.toggle("offline", lost);
  }
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;

  function stop() {
    clearTimeout(timer);
    source?.close();
  }
  function lose() {
    stop();
    showOffline(true);
    timer = setTimeout(connect, TRY_AGAIN_AFTER);
  }
  // A browser allows six connections to a site, so a tab that is hidden gives its own up.
  function connect() {
    stop();
    if (document.hidden) return;
    let first = true;
    source = new EventSource(`api/${path}`);
    source.onerror = lose;
    if (silence) timer = setTimeout(lose, silence);
    source.onmessage = ({ data }) => {
      clearTimeout(timer);
      if (silence) timer = setTimeout(lose, silence);
      showOffline(false);
      if (data === "null") return;
      const fresh = first;
      first = false;
      onMessage(JSON.parse(data), fresh);
    };
  }
  document.addEventListener("visibilitychange", connect);
  connect();
  return connect;
}
