import { Transform } from 'class-transformer';
import { IsIn, IsString, MaxLength, Matches } from 'class-validator';
import { TOKEN_KINDS } from '../../modules/auth/tokens/mcp-token.entity.js';
import type { TokenKind } from '../../modules/auth/tokens/mcp-token.entity.js';
import { trimmed } from '../../platform/http/trimmed.js';

export const LONGEST_TOKEN_NAME = 60;

export class TokenForm {
  @Transform(trimmed)
  @IsString({ message: 'Give the token one name.' })
  @MaxLength(LONGEST_TOKEN_NAME, { message: 'Shorten the name to $constraint1 characters.' })
  @Matches(/^\P{Cc}*$/u, { message: 'Remove the control characters from the name.' })
  name = '';

  @IsIn(TOKEN_KINDS, { message: 'Choose a read token or a write token.' })
  kind!: TokenKind;
}
