// https://www.postgresql.org/docs/current/protocol-message-formats.html

export const FromClient = {
  Bind: 'B',
  Close: 'C',
  Describe: 'D',
  Execute: 'E',
  Flush: 'H',
  Parse: 'P',
  Query: 'Q',
  Sync: 'S',
  Terminate: 'X',
  CopyDone: 'c',
  CopyData: 'd',
  CopyFail: 'f',
} as const;

export const FromServer = {
  Notification: 'A',
  CommandComplete: 'C',
  DataRow: 'D',
  Error: 'E',
  CopyIn: 'G',
  BackendKey: 'K',
  Authentication: 'R',
  ParameterStatus: 'S',
  ReadyForQuery: 'Z',
} as const;

export const BODY_OFFSET = 5;

export function typeOf(message: Buffer): string {
  return String.fromCharCode(message.readUInt8(0));
}

/** A string is written with its terminator, and a number as four bytes. */
export function encode(type: string, ...fields: (string | number)[]): Buffer {
  const body = Buffer.concat(
    fields.map((field) => (typeof field === 'string' ? Buffer.from(`${field}\0`) : int32(field))),
  );
  return Buffer.concat([Buffer.from(type), int32(body.length + 4), body]);
}

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}

export function stringsOf(message: Buffer, offset = BODY_OFFSET): string[] {
  return message.toString('utf8', offset).split('\0');
}

export const READY_AND_IDLE = Buffer.from('Z\0\0\0\x05I');

export function fatalError(code: string, text: string): Buffer {
  return encode(FromServer.Error, 'SFATAL', 'VFATAL', `C${code}`, `M${text}`, '');
}

export function readError(message: Buffer): { fatal: boolean; text: string } {
  const fields = stringsOf(message);
  return {
    fatal: fields.includes('VFATAL') || fields.includes('VPANIC'),
    text: fields.find((field) => field.startsWith('M'))?.slice(1) ?? '',
  };
}

/** The first column of a DataRow, which follows a column count and its own length. */
export function firstColumn(row: Buffer): string {
  const start = BODY_OFFSET + 2 + 4;
  return row.toString('utf8', start, start + row.readInt32BE(start - 4));
}

/** The SQL in a Query or a Parse. */
export function sqlOf(message: Buffer): string | undefined {
  if (typeOf(message) === FromClient.Query) return stringsOf(message)[0];
  return typeOf(message) === FromClient.Parse ? stringsOf(message)[1] : undefined;
}
