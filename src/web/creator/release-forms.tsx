import { IsOptional, IsString, IsUUID, Matches } from 'class-validator';
import { MAX_NOTES_LENGTH } from '../../modules/publishing/publishing-arguments.js';
import type { ShownRelease } from '../../modules/publishing/shown-release.js';
import { TypedText } from '../parts/typed-text.js';

export class NotesForm {
  @TypedText('the release notes', MAX_NOTES_LENGTH, 0)
  notes = '';
}

export class ChangeNotesForm extends NotesForm {
  @Matches(/^\d{1,18}$/)
  releaseId!: string;
}

/** Every field is optional, because the previous release's pages post these forms empty. */
export class ReleaseForm extends NotesForm {
  @IsOptional()
  @IsUUID()
  versionId?: string;

  @IsOptional()
  @IsUUID()
  liveVersionId?: string;

  @IsOptional()
  @IsString()
  metadataDigest?: string;
}

/** The hidden fields that say what a page showed. */
export const shownFields = ({ versionId, liveVersionId, metadataDigest }: ShownRelease) => ({
  liveVersionId,
  ...(versionId && { versionId }),
  ...(metadataDigest && { metadataDigest }),
});

export function shownIn(form: ReleaseForm): ShownRelease | undefined {
  const { versionId, liveVersionId, metadataDigest } = form;
  return liveVersionId ? { versionId, liveVersionId, metadataDigest } : undefined;
}

export function NotesField({ value }: { value?: string }) {
  return (
    <label>
      Release notes, which players see on the Game's page (optional)
      <textarea name="notes" rows={2} maxLength={MAX_NOTES_LENGTH} dir="auto" value={value} />
    </label>
  );
}
