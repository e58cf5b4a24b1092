/** A valid Game that shows `label`. */
export const gameHtml = (label = 'Hello') => `<!doctype html>
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Test</title>
<h1>${label}</h1>
<script>MiraDock.ready();</script>
`;

/** The minimal Game in section 12 of the SDK specification. */
export const sectionTwelve = (specification) =>
  /^## 12\b[^]*?^```html\n([^]*?)^```/m.exec(specification)[1];
