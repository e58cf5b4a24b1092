export class SdkError extends Error implements MiraDock.SdkError {
  override readonly name = 'MiraDockError';

  constructor(
    readonly code: MiraDock.ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
