import type { HandlersFor } from '../../host/calls.js';
import { isListOfChanges } from '../../host/untrusted.js';
import { SdkError } from '../../sdk-error.js';
import type { DriverLink } from '../driver-link.js';

const isOptionalText = (value: unknown) => value === undefined || typeof value === 'string';

/** The room itself, with its limits, is in the driver. */
export function mockRooms(driver: DriverLink): HandlersFor<'rooms' | 'room'> {
  return {
    'rooms.create': () => driver.ask('enterRoom', 'create'),
    'rooms.quickMatch': () => driver.ask('enterRoom', 'quickMatch'),
    'rooms.join'([given]) {
      const code = given ?? undefined;
      if (isOptionalText(code)) return driver.ask('enterRoom', 'join', code);
      throw new SdkError('invalid_argument', "A room's code is a string.");
    },
    'room.send'([json, to]) {
      if (typeof json === 'string' && isOptionalText(to)) return driver.ask('send', json, to);
      throw new SdkError('invalid_argument', "room.send takes JSON, and optionally a player's id.");
    },
    'room.setState'([patch]) {
      if (!isListOfChanges(patch))
        throw new SdkError('invalid_argument', 'room.setState takes an object.');
      return driver.ask(
        'setState',
        patch.map(([key, json]) => [key, json]),
      );
    },
    'room.leave': () => driver.ask('leaveRoom'),
  };
}
