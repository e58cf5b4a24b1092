import { check, found, page } from '../../../../../test/support/validation.js';

const codes = (body, rules = {}) => found(page(body), rules).map((it) => it.replace(/ \d+$/, ''));
const scriptFrom = (url, rules = {}) => codes(`<script src="${url}"></script>`, rules);

describe('where code may come from', () => {
  it.each([
    'https://unpkg.com/three@0.160.0/build/three.min.js',
    ' HTTPS://UNPKG.COM:443/@scope/name@1.2.3-beta.1 ',
    '//cdn.jsdelivr.net/npm/phaser@3.80.1/+esm',
    'https://cdn.jsdelivr.net/gh/someone/lib@5f3a9c1/lib.js',
    'https://cdn.tailwindcss.com/3.4.17',
    'data:text/javascript,go()',
  ])('allows %s', (url) => {
    expect(scriptFrom(url)).toEqual([]);
  });

  it.each([
    ['https://example.com/a.js', 'error host_not_allowed'],
    ['https://unpkg.com.example.com/a.js', 'error host_not_allowed'],
    ['https://unpkg.com@example.com/a.js', 'error host_not_allowed'],
    ['https://www.unpkg.com/a@1.0.0', 'error host_not_allowed'],
    ['https://unpkg.com:8443/a@1.0.0', 'error host_not_allowed'],
    ['\\\\example.com/a.js', 'error host_not_allowed'],
    ['https://', 'error host_not_allowed'],
    ['http://unpkg.com/a@1.0.0', 'error insecure_url'],
    ['game.js', 'error sibling_file'],
    ['/js/game.js', 'error sibling_file'],
    ['C:\\games\\game.js', 'error sibling_file'],
    ['https://unpkg.com/three', 'warning unpinned_cdn'],
    ['https://unpkg.com/@scope/name@latest/a@1.2.3.js', 'warning unpinned_cdn'],
    ['https://cdn.jsdelivr.net/npm/phaser@3/dist/phaser.js', 'warning unpinned_cdn'],
    ['https://cdn.jsdelivr.net/gh/someone/lib@main/lib.js', 'warning unpinned_cdn'],
    ['https://cdn.tailwindcss.com', 'warning unpinned_cdn'],
  ])('%s: %s', (url, finding) => {
    expect(scriptFrom(url)).toEqual([finding]);
  });

  it('refuses a URL with no scheme where that would mean http', () => {
    const rules = { servedOverHttps: false };
    expect(scriptFrom('//unpkg.com/a@1.0.0', rules)).toEqual(['error insecure_url']);
  });

  it('allows a port that is listed', () => {
    expect(scriptFrom('https://cdn.test:8443/a.js', { cdnHosts: ['cdn.test:8443'] })).toEqual([]);
  });

  it('names the allowed hosts, or says that there are none', () => {
    const html = page('<script src="https://example.com/a.js"></script>');
    expect(check(html).errors[0].message).toContain('unpkg.com, cdn.jsdelivr.net');
    expect(check(html, { cdnHosts: [] }).errors[0].message).toContain('no outside hosts');
  });
});

describe('elements and styles', () => {
  it.each([
    ['<link rel="Stylesheet" href="a.css">', 'error sibling_file'],
    ['<style>@import "https://example.com/a.css";</style>', 'error host_not_allowed'],
    ['<style>@IMPORT url( "a.css" ) screen;</style>', 'error sibling_file'],
    ['<svg><script xlink:href="a.js"/></svg>', 'error sibling_file'],
    ['<div><template shadowrootmode=open><script src=a.js></script>', 'error sibling_file'],
    ['<template><script src="a.js"></script></template>', 'warning sibling_file'],
    ['<link rel="modulepreload" href="a.js">', 'warning sibling_file'],
    ['<image src="a.png">', 'warning media_blocked'],
    ['<img srcset="data:image/png;base64,A,A 1x, b.png 2x">', 'warning media_blocked'],
    ['<video poster="https://example.com/a.png"></video>', 'warning media_blocked'],
    ['<audio><source src="a.ogg"></audio>', 'warning media_blocked'],
    ['<svg><image href="a.png"/></svg>', 'warning media_blocked'],
    ['<p></p><body background="a.png">', 'warning media_blocked'],
    ['<p style="background: URL(a.png)">', 'warning media_blocked'],
    ['<style>@font-face { src: url("a.woff2") format("woff2") }</style>', 'warning media_blocked'],
    ['<style>p { background: image-set("a.png" type("b/c")) }</style>', 'warning media_blocked'],
    ['<style>p { background: \\75rl(a.png) }</style>', 'warning media_blocked'],
    ['<iframe src="https://unpkg.com/a@1.0.0"></iframe>', 'warning frame_blocked'],
    ['<object data="data:image/svg+xml,a"></object>', 'warning frame_blocked'],
    ['<a href="https://example.com" target="_blank">', 'warning popup_blocked'],
    ['<a href="level2.html">', 'warning navigation_blocked'],
    ['<form action="/score">', 'warning navigation_blocked'],
  ])('%s: %s', (body, finding) => {
    expect(codes(body)).toEqual([finding]);
  });

  it.each([
    '<link rel="stylesheet" href="https://fonts.googleapis.com/css2?family=Inter">',
    '<style>@import url(https://fonts.googleapis.com/css2?family=Inter:wght@400;700);</style>',
    '<link rel="icon" href="favicon.ico"><link rel="preconnect" href="https://example.com">',
    '<style>/* url(a.png) */ p::after { content: "url(a.png) @import" }</style>',
    '<style>@namespace url(http://www.w3.org/2000/svg); p { fill: url(#glow) }</style>',
    '<style>p { color: red } @import "ignored.css";</style>',
    '<noscript><img src="a.png"><script src="a.js"></script></noscript>',
    '<!-- <script src="a.js"></script> --><script nomodule src="a.js"></script>',
    '<svg><use href="#ship"/></svg><img src=""><constructor src="a.png">',
    '<a href="#menu"></a><a href="javascript:void(0)"></a><form></form>',
    '<iframe srcdoc="hello"></iframe>',
  ])('finds nothing in %s', (body) => {
    expect(codes(body)).toEqual([]);
  });
});
