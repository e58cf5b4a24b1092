import fc from 'fast-check';
import { defaultTreeAdapter, parse } from 'parse5';
import { htmlSoup, SEEDED } from '../../../../../test/support/html-soup.js';
import { scanMarkup } from './scan-markup.js';

const holdsCode = (name) => name === 'script' || name === 'style';
const pairs = (attributes) => attributes.map(({ name, value }) => [name, value]);

function withStockParser(html) {
  const nodes = new Map();
  const onElementCreated = (node) => {
    if (!nodes.has(node.attrs)) nodes.set(node.attrs, node);
  };
  parse(html, {
    sourceCodeLocationInfo: true,
    treeAdapter: { ...defaultTreeAdapter, onElementCreated },
  });
  return [...nodes.values()]
    .filter(({ tagName, attrs, namespaceURI }) =>
      holdsCode(tagName)
        ? !namespaceURI.endsWith('MathML')
        : tagName !== 'body' && (attrs.length || tagName === 'base'),
    )
    .map(({ tagName, attrs, sourceCodeLocation: { startTag }, childNodes }) => [
      tagName,
      pairs(attrs),
      startTag.startOffset,
      startTag.endOffset,
      holdsCode(tagName) ? childNodes.map((child) => child.value ?? '').join('') : '',
    ]);
}

const withScanner = (html) =>
  scanMarkup(html, 512)
    .elements.filter(({ name }) => name !== 'body')
    .map(({ name, attributes, start, end, text }) => [name, pairs(attributes), start, end, text]);

// The scanner extends parse5's classes, so this is what guards an upgrade of parse5.
describe('scanMarkup agrees with stock parse5', () => {
  it('on tangled markup', () => {
    const agrees = (html) => {
      expect(withScanner(html)).toEqual(withStockParser(html));
    };
    fc.assert(fc.property(htmlSoup, agrees), SEEDED);
  });

  it('on a file long enough for parse5 to drop what it has read', () => {
    const piece = `<p id="a&amp;😀${'b'.repeat(999)}">c</p><script>if (a <b) '😀'\r\n</script>`;
    const html = piece.repeat(200);
    expect(withScanner(html)).toEqual(withStockParser(html));
  });
});
