import { defineEvent } from '../../platform/events/event.js';

export const MatchChanged = defineEvent<{ id: string; revision: number }>('match.changed');
