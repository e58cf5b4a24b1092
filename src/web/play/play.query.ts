import { IsIn, IsOptional, IsString } from 'class-validator';

export class PlayQuery {
  @IsOptional()
  @IsIn(['staged'], { message: 'Use ?version=staged, or leave it out to play the live version.' })
  version?: 'staged';

  @IsOptional()
  @IsString({ message: 'A test link has one ?test= value. Copy the link again.' })
  test?: string;
}
