import type { ComponentChildren } from 'preact';
import { assetUrl } from '../../asset-urls.js';

interface Props {
  title: string;
  head?: ComponentChildren;
  children: ComponentChildren;
}

/** A page inside another site. Its links open a new tab, as no other page of this site can be framed. */
export function EmbedLayout({ title, head, children }: Props) {
  return (
    <html lang="en" class="embed">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <base target="_blank" />
        <title>{`${title} · MiraDock`}</title>
        <link rel="icon" href={assetUrl('logo.svg')} />
        <link rel="stylesheet" href={assetUrl('site.css')} />
        {head}
      </head>
      <body class="play-body">{children}</body>
    </html>
  );
}
