import { IsOptional, IsString } from 'class-validator';
import type { z } from 'zod/v3';
import { gameUpdate } from '../../modules/publishing/publishing-arguments.js';
import type { GameUpdate } from '../../modules/publishing/publishing-arguments.js';
import { asRequested } from '../../modules/review/as-requested.js';
import { hashSecret } from '../../platform/secrets.js';
import { PageErrors } from '../page.errors.js';
import { withPlainBreaks } from '../parts/typed-text.js';
import type { GameView } from './game-app.js';

export const FIELD_LABELS = {
  title: 'Title',
  slug: 'Slug',
  status: 'Status',
  description: 'Description',
  genreTags: 'Genre tags',
  coverImageUrl: 'Cover image URL',
  orientation: 'Orientation',
  minPlayers: 'Fewest players',
  maxPlayers: 'Most players',
};

export type SettingsFields = Record<keyof typeof FIELD_LABELS, string>;

const FIELD_NAMES = Object.keys(FIELD_LABELS) as (keyof SettingsFields)[];

/** Checks only that each field is text. The tools' schemas do the rest, so pages and agents share rules. */
export class SettingsForm implements SettingsFields {
  @IsString() title!: string;
  @IsString() slug!: string;
  @IsString() status!: string;
  @IsString() description!: string;
  @IsString() genreTags!: string;
  @IsString() coverImageUrl!: string;
  @IsString() orientation!: string;
  @IsString() minPlayers!: string;
  @IsString() maxPlayers!: string;
  /** From `digestsOf`, when the form was first shown. */
  @IsString() shown!: string;
}

export class UploadForm {
  @IsString()
  title = '';

  /** A checkbox, so present only when ticked. */
  @IsOptional()
  @IsString()
  stage?: string;
}

/** Applies a tool's schema, and names each problem by its field's label. */
export function checkedBy<Schema extends z.AnyZodObject>(
  schema: Schema,
  values: object,
): z.output<Schema> {
  const { success, data, error } = schema.safeParse(values);
  if (success) return data;
  const labels: Record<string, string> = FIELD_LABELS;
  const problems = error.issues
    .slice(0, 10)
    .map(({ path, message }) => `${labels[path[0] ?? '']}: ${message}.`);
  throw PageErrors.fieldsRefused({ problems });
}

/** What the form shows: the stored values, under any that wait for review or were rejected. */
export function fieldsOf({ game, review }: GameView): SettingsFields {
  const shown = asRequested(game, review);
  return {
    title: shown.title,
    slug: shown.slug,
    status: shown.status,
    description: shown.description ?? '',
    genreTags: shown.genreTags.join(', '),
    coverImageUrl: shown.coverImageUrl ?? '',
    orientation: shown.orientation,
    minPlayers: String(shown.minPlayers),
    maxPlayers: String(shown.maxPlayers),
  };
}

const READERS: Partial<Record<string, (typed: string) => unknown>> = {
  slug: (typed) => typed.toLowerCase(),
  description: (typed) => typed || null,
  genreTags: (typed) => typed.split(/[,，、]/).filter((tag) => tag.trim()),
  coverImageUrl: (typed) => typed || null,
  minPlayers: Number,
  maxPlayers: Number,
};

const tidy = (text: string) => withPlainBreaks(text).trim();

export const digestsOf = (fields: SettingsFields) =>
  FIELD_NAMES.map((name) => hashSecret(tidy(fields[name])).slice(0, 12)).join(' ');

/** Leaves out release notes, which this form does not hold. */
export function rejectedFields({ review }: GameView) {
  const { notes, ...fields } = review?.status === 'rejected' ? review.pendingChanges : {};
  return fields;
}

/**
 * Returns the fields that the person changed, as an agent may have changed the others since.
 * A rejected request that the form showed is sent again too.
 */
export function changesIn(form: SettingsForm, view: GameView): GameUpdate {
  const [before, after] = [form.shown.split(' '), digestsOf(form).split(' ')];
  const changes = FIELD_NAMES.filter((_name, index) => before[index] !== after[index]).map(
    (name) => [name, (READERS[name] ?? String)(tidy(form[name]))] as const,
  );
  const rejected = rejectedFields(view);
  const askedAgain = Object.entries(rejected).filter(
    ([name, value]) => tidy(form[name as keyof typeof rejected]) === tidy(value ?? ''),
  );
  return checkedBy(gameUpdate, {
    ...Object.fromEntries([...askedAgain, ...changes]),
    gameId: view.game.id,
  });
}
