import { Entity, ForeignKey, PrimaryColumn } from 'typeorm';
import { Version } from '../versions/version.entity.js';

/** Each version is tried for a cover once, whatever comes of it. */
@Entity('cover_attempts')
export class CoverAttempt {
  @PrimaryColumn('uuid')
  @ForeignKey(() => Version, { onDelete: 'CASCADE' })
  versionId!: string;
}
