import { withCorsScripts } from './link-files.js';

const linked = (html: string) => withCorsScripts(Buffer.from(html)).toString();

test.each([' src="js/é.js"', " defer\nSRC = '/main.js'", ' src=main.js'])(
  'a script with%s is loaded with CORS',
  (attributes) => {
    expect(linked(`<script${attributes}></script>`)).toBe(
      `<script crossorigin${attributes}></script>`,
    );
  },
);

test.each([
  '<script>const src = "main.js"</script>',
  '<script src="https://unpkg.com/three"></script>',
  '<script src="//unpkg.com/three"></script>',
  '<script src="main.js" crossorigin="anonymous"></script>',
  '<script data-src="main.js"></script>',
  '<script-list src="main.js">',
])('%s is left alone', (html) => {
  expect(linked(html)).toBe(html);
});
