/** Opens when a Game shares without a click, or when the browser refuses to share and to copy. */
export function SharePrompt() {
  return (
    <div
      id="play-share"
      class="play-cover"
      role="dialog"
      aria-labelledby="play-share-title"
      tabIndex={-1}
      hidden
    >
      <div class="play-prompt">
        <h2 id="play-share-title">Share this Game</h2>
        <textarea
          id="play-share-text"
          aria-label="What you will share"
          rows={3}
          dir="auto"
          readOnly
        />
        <small id="play-share-note" role="status" />
        <div class="play-actions">
          <button id="play-share-send" type="button" class="button" />
          <button id="play-share-close" type="button" class="button quiet">
            Close
          </button>
        </div>
      </div>
    </div>
  );
}
