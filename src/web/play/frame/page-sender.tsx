import { Injectable } from '@nestjs/common';
import { renderToString } from 'preact-render-to-string';
import { GameDocuments } from '../../../modules/game-sdk/document/game-documents.js';
import type { FileLinks } from '../../../modules/game-sdk/document/link-files.js';
import { withoutRules } from '../../../modules/rules/rules-block.js';
import type { Version } from '../../../modules/versions/version.entity.js';
import { BlobCache } from '../../../platform/blobs/blob-cache.js';
import { BlobStore } from '../../../platform/blobs/blob-store.js';
import type { AppError } from '../../../platform/errors.js';
import { httpStatusOf } from '../../../platform/http/http-status.js';
import { DerivedSender } from './derived-sender.js';
import type { FrameRequest } from './frame-request.js';

type Page = Pick<Version, 'pageHash'> & Partial<Pick<Version, 'rules'>>;

/** Sends the documents that run in a Game's frame. */
@Injectable()
export class PageSender {
  constructor(
    private readonly documents: GameDocuments,
    private readonly blobs: BlobStore,
    private readonly cache: BlobCache,
    private readonly derived: DerivedSender,
  ) {}

  send(request: FrameRequest, { pageHash, rules }: Page, links?: FileLinks): Promise<void> {
    return this.derived.send(request, {
      tag: this.documents.tagOf(rules ? `${pageHash} without rules` : pageHash, links),
      headers: this.documents.headers(request.place, links !== undefined),
      make: async () => {
        const html = await this.cache.derived(pageHash, () => this.blobs.read(pageHash));
        return this.documents.render(withoutRules(html, rules), links);
      },
    });
  }

  /**
   * A Game that reloads itself asks without its pass. The refusal holds the runtime, which asks the
   * play page for a new frame, and that one has a pass. If that is refused too, the text shows.
   */
  sendRefusal({ reply, place }: FrameRequest, error: AppError): void {
    const text = renderToString(
      <p style="font: 1rem system-ui; padding: 1rem; background: Canvas">
        {error.messageForPeople} Reload the page to try again.
      </p>,
    );
    void reply
      .status(httpStatusOf(error))
      .headers({ ...this.documents.headers(place, false), 'cache-control': 'no-store' })
      .send(this.documents.render(Buffer.from(`<!doctype html>${text}`)));
  }
}
