import { Type } from 'class-transformer';
import { IsInt, IsOptional, IsString, Max, Min } from 'class-validator';

/** Skipping rows costs more with each page. */
export const LAST_PAGE = 200;

const PAGE_RULE = { message: `The page must be a whole number from 1 to ${LAST_PAGE}.` };

export class PageQuery {
  @Type(() => Number)
  @Max(LAST_PAGE, PAGE_RULE)
  @Min(1, PAGE_RULE)
  @IsInt(PAGE_RULE)
  page = 1;

  @IsOptional()
  @IsString()
  done?: string;
}
