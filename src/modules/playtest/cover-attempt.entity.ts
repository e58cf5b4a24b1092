import { Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Version } from '../versions/version.entity.js';

/** Each version is tried for a cover once, unless the browser itself fails. */
@Entity('cover_attempts')
export class CoverAttempt {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Version, { onDelete: 'CASCADE' })
  versionId!: string;
}
