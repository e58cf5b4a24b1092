export class SdkError extends Error implements MiraDock.SdkError {
  override readonly name: MiraDock.SdkError['name'];

  constructor(
    readonly code: MiraDock.ErrorCode,
    message: string,
  ) {
    super(message);
    // The name that a browser gives it, which is what Games test for.
    this.name = code === 'quota_exceeded' ? 'QuotaExceededError' : 'MiraDockError';
  }
}
