import { IsString } from 'class-validator';

export class UsernameForm {
  @IsString()
  username!: string;
}
