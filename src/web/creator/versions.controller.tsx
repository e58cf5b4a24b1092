import { Body, Get, Param, ParseUUIDPipe, Post, Query, Res, UseGuards } from '@nestjs/common';
import { Type } from 'class-transformer';
import { IsInt, IsUUID, Max, Min } from 'class-validator';
import type { FastifyReply } from 'fastify';
import { ReleaseNotesService } from '../../modules/publishing/release-notes.service.js';
import { ReleasingService } from '../../modules/publishing/releasing.service.js';
import { writeZip } from '../../modules/uploads/archives/write-zip.js';
import { GameUploadsService } from '../../modules/uploads/game-uploads.service.js';
import type { ReceivedFile } from '../../modules/uploads/received-file.js';
import { FilesService } from '../../modules/versions/files/files.service.js';
import { HistoryService } from '../../modules/versions/history.service.js';
import type { Version } from '../../modules/versions/version.entity.js';
import { VersionsService } from '../../modules/versions/versions.service.js';
import { contentOf } from '../../platform/blobs/content.js';
import { counted, formatBytes } from '../../platform/text.js';
import { sendPage } from '../layout/send-page.js';
import { AskFirst, PostButton } from '../parts/buttons.js';
import { PagedRows } from '../parts/navigation.js';
import { withOutcome } from '../parts/notices.js';
import { LAST_PAGE, PageQuery } from '../parts/page.query.js';
import { Time } from '../parts/time.js';
import { GameApp, OwnGame } from './game-app.js';
import type { GameView } from './game-app.js';
import { UploadForm } from './game-forms.js';
import { GameFrame } from './game-frame.js';
import { GameUpload, UploadedGame } from './game-upload.decorator.js';
import { UploadLimit } from './new-game.controller.js';
import { ChangeNotesForm, NotesField, NotesForm } from './release-forms.js';
import { ReleaseLog } from './release-log.js';
import { shortId } from './short-id.js';
import { UploadedPage, UploadFields } from './upload.pages.js';

const VersionId = () => Param('versionId', ParseUUIDPipe);

class VersionsQuery extends PageQuery {
  @Type(() => Number)
  @Max(LAST_PAGE)
  @Min(1)
  @IsInt()
  releasePage = 1;
}

class MakeLiveForm extends NotesForm {
  @IsUUID()
  liveVersionId!: string;
}

@GameApp('versions')
export class VersionsController {
  constructor(
    private readonly history: HistoryService,
    private readonly versions: VersionsService,
    private readonly files: FilesService,
    private readonly uploads: GameUploadsService,
    private readonly releasing: ReleasingService,
    private readonly notes: ReleaseNotesService,
  ) {}

  @Get()
  async list(
    @OwnGame() view: GameView,
    @Query() query: VersionsQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { versions, releases } = await this.history.list(
      ...view.target,
      query.page,
      query.releasePage,
    );
    const live = await this.versions.live(view.game.id);
    const path = `${view.path}/versions`;
    sendPage(
      reply,
      <GameFrame view={view} at="/versions" query={query}>
        <UploadFields
          action={path}
          hint="A zip replaces all of the Game's files, and an HTML file only its page."
        >
          <label class="choice">
            <input type="checkbox" name="stage" checked={view.game.status !== 'draft'} /> Stage it,
            so that I can try it before players get it
          </label>
        </UploadFields>
        <PagedRows
          page={versions}
          path={path}
          empty={null}
          row={(version) => <VersionRow view={view} version={version} live={live} />}
        />
        <ReleaseLog page={releases} path={path} />
      </GameFrame>,
    );
  }

  @Post()
  @GameUpload()
  @UseGuards(UploadLimit)
  async upload(
    @OwnGame() view: GameView,
    @Body() { stage }: UploadForm,
    @UploadedGame() file: ReceivedFile,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const [owner] = view.target;
    const outcome = await this.uploads.save(
      owner,
      { gameId: view.game.id, stage: stage !== undefined },
      file,
    );
    sendPage(reply, <UploadedPage account={view.account} outcome={outcome} />);
  }

  @Get(':versionId/download')
  async download(
    @OwnGame() { target }: GameView,
    @VersionId() versionId: string,
    @Query('as') format: unknown,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { game, version } = await this.history.read(...target, versionId);
    const { html, pagePath, files } = await this.files.buildOf(version);
    const isZip = files.length > 0 || format === 'zip';
    // Never as a page: it would run with this site's cookies.
    await reply
      .headers({
        'content-type': 'application/octet-stream',
        'content-disposition': `attachment; filename="${game.slug}-${shortId(version)}.${isZip ? 'zip' : 'html'}"`,
        'content-security-policy': 'sandbox',
        'x-content-type-options': 'nosniff',
        'cache-control': 'no-store',
      })
      .send(isZip ? writeZip([{ ...contentOf(html), path: pagePath }, ...files]) : html);
  }

  @Post(':versionId/release')
  async release(
    @OwnGame() { target, path }: GameView,
    @VersionId() versionId: string,
    @Body() { liveVersionId, notes }: MakeLiveForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.releasing.releaseShown(...target, { versionId, liveVersionId }, notes);
    void reply.redirect(withOutcome(`${path}/versions`, 'madeLive'), 303);
  }

  @Post('notes')
  async changeNotes(
    @OwnGame() { target, path }: GameView,
    @Body() { releaseId, notes }: ChangeNotesForm,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.notes.change(...target, releaseId, notes);
    void reply.redirect(withOutcome(`${path}/versions`, notes ? 'saved' : 'notesHidden'), 303);
  }

  @Post(':versionId/restore')
  async restore(
    @OwnGame() { target, path }: GameView,
    @VersionId() versionId: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.history.restore(...target, versionId);
    void reply.redirect(withOutcome(path, 'restored'), 303);
  }

  @Post(':versionId/delete')
  async delete(
    @OwnGame() { target, path }: GameView,
    @VersionId() versionId: string,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.history.delete(...target, versionId);
    void reply.redirect(withOutcome(`${path}/versions`, 'deleted'), 303);
  }
}

interface RowProps {
  view: GameView;
  version: Version;
  live: Version;
}

function VersionRow({ view: { game, path, isOwner }, version, live }: RowProps) {
  const { id, state, createdAt, byteSize, fileBytes, fileCount, liveOrder } = version;
  const base = `${path}/versions/${id}`;
  return (
    <>
      <div>
        <code>{shortId(version)}</code> <span class={`badge ${state}`}>{state}</span>
        <small>
          <Time at={createdAt} /> · {formatBytes(byteSize + fileBytes)}
          {fileCount > 0 && ` in ${counted(fileCount + 1, 'file')}`}
          {state === 'archived' &&
            liveOrder === null &&
            ' · never live, so deleted if storage runs out'}
        </small>
      </div>
      <div class="actions">
        <a class="button quiet" href={`/play/${game.slug}?version=${id}`}>
          Preview
        </a>
        <a class="button quiet" href={`${base}/download`}>
          Download
        </a>
        {fileCount === 0 && (
          <a class="button quiet" href={`${base}/download?as=zip`}>
            Zip
          </a>
        )}
        {state === 'archived' && (
          <>
            <AskFirst
              id={`release-${id}`}
              action={`${base}/release`}
              fields={{ liveVersionId: live.id }}
              label="Make live"
              confirm="Make it live now"
              question={`Version ${shortId(version)} replaces the live version, ${shortId(live)}, at once. Anything staged stays staged.`}
            >
              <NotesField />
            </AskFirst>
            <PostButton action={`${base}/restore`} label="Restore" look="quiet" />
            {isOwner && (
              <AskFirst
                id={`delete-${id}`}
                action={`${base}/delete`}
                label="Delete"
                confirm="Delete for good"
                question={`Version ${shortId(version)} cannot be brought back.`}
              />
            )}
          </>
        )}
      </div>
    </>
  );
}
