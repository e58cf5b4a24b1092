import { IsOptional, IsString, Matches } from 'class-validator';

export class PlayQuery {
  @IsOptional()
  @Matches(/^(staged|review|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/, {
    message: "Use ?version=staged or a version's id, or leave it out to play the live version.",
  })
  version?: string;

  @IsOptional()
  @IsString({ message: 'A test link has one ?test= value. Copy the link again.' })
  test?: string;

  /** An invitation, which the page's script reads. It must survive a redirect or a sign-in. */
  @IsOptional()
  @IsString({ message: 'An invite link has one ?room= value. Copy the link again.' })
  room?: string;

  @IsOptional()
  @IsString({ message: 'An invite link has one ?match= value. Copy the link again.' })
  match?: string;
}
