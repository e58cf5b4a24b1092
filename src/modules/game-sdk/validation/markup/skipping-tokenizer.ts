import { ErrorCodes, type Token, type TokenHandler, Tokenizer } from 'parse5';

export interface LocatedAttribute extends Token.Attribute {
  offset: number;
}

const SPACE = 0x20;
const TEXT_END = /[<&\r\0]/g;
const RAW_TEXT_END = /[<\r\0]/g;
const DOUBLE_QUOTED_END = /["&\r\0]/g;

/**
 * parse5's tokenizer with its two main costs removed: it crosses plain text in one step instead
 * of a character at a time, and notes only the offsets that findings need, not full locations.
 */
export class SkippingTokenizer extends Tokenizer {
  /** Where the latest tag or comment began. */
  tokenStart = 0;
  endedInside?: 'tag' | 'comment';

  constructor(handler: TokenHandler) {
    super({}, handler);
  }

  protected override _createStartTagToken(): void {
    super._createStartTagToken();
    this.tokenStart = this.preprocessor.offset - 1;
  }

  protected override _createEndTagToken(): void {
    super._createEndTagToken();
    this.tokenStart = this.preprocessor.offset - 2;
  }

  protected override _createCommentToken(offset: number): void {
    super._createCommentToken(offset);
    this.tokenStart = this.preprocessor.offset - offset;
  }

  protected override _createAttr(name: string): void {
    super._createAttr(name);
    const located: LocatedAttribute = { name, value: '', offset: this.preprocessor.offset };
    this.currentAttr = located;
  }

  protected override _err(code: ErrorCodes): void {
    if (code === ErrorCodes.eofInComment) this.endedInside = 'comment';
    if (code === ErrorCodes.eofInTag) this.endedInside = 'tag';
  }

  protected override _stateData(cp: number): void {
    super._stateData(cp);
    this.skipTo(TEXT_END, cp);
  }

  protected override _stateRawtext(cp: number): void {
    super._stateRawtext(cp);
    this.skipTo(RAW_TEXT_END, cp);
  }

  protected override _stateScriptData(cp: number): void {
    super._stateScriptData(cp);
    this.skipTo(RAW_TEXT_END, cp);
  }

  protected override _stateAttributeValueDoubleQuoted(cp: number): void {
    super._stateAttributeValueDoubleQuoted(cp);
    this.skipTo(DOUBLE_QUOTED_END, cp);
  }

  private skipTo(end: RegExp, cp: number): void {
    const { html, pos } = this.preprocessor;
    // Leading white space is a token of its own, and a delimiter does not join the pending run.
    if (cp <= SPACE || this.runEnd !== pos + 1 || this.runStart === this.runEnd) return;
    end.lastIndex = pos + 1;
    this.runEnd = end.test(html) ? end.lastIndex - 1 : html.length;
    this.preprocessor.pos = this.runEnd - 1;
  }
}
