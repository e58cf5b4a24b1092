import { IsOptional, IsString } from 'class-validator';

export class NextQuery {
  @IsOptional()
  @IsString()
  next?: string;
}

export class CredentialsForm {
  @IsString({ message: 'Type a username.' })
  username!: string;

  @IsString({ message: 'Type a password.' })
  password!: string;
}
