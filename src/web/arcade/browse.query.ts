import { Transform } from 'class-transformer';
import { IsIn, MaxLength } from 'class-validator';
import type { Selection } from '../../modules/catalogue/catalogue.service.js';
import { toStorable } from '../../platform/text.js';
import { LONGEST_SEARCH } from '../layout/layout.js';
import { PageQuery } from '../parts/page.query.js';

const TEXT_RULE = { message: `Search for one text of at most ${LONGEST_SEARCH} characters.` };
const storable = ({ value }: { value: unknown }) =>
  typeof value === 'string' ? toStorable(value.trim()) : value;

export class BrowseQuery extends PageQuery {
  @Transform(storable)
  @MaxLength(LONGEST_SEARCH, TEXT_RULE)
  q = '';

  @Transform(storable)
  @MaxLength(LONGEST_SEARCH, TEXT_RULE)
  genre = '';

  @IsIn(['popular', 'new'], { message: 'Sort by popular or by new.' })
  sort: Selection['sort'] = 'popular';
}
