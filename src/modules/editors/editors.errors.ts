import { defineErrors } from '../../platform/errors.js';

export const EditorErrors = defineErrors({
  ownerAsEditor: () => ({
    code: 'validation_error',
    text: 'That is your own username, and you can always edit your Games. Give another.',
  }),
  tooManyEditors: ({ limit }: { limit: number }) => ({
    code: 'validation_error',
    text: `A Game can have ${limit} editors, counting those who are invited. Remove one first.`,
  }),
  tooManyInvitations: ({ username, limit }: { username: string; limit: number }) => ({
    code: 'validation_error',
    text: `@${username} has yet to answer ${limit} of your invitations. Ask them to, or take one back.`,
  }),
  noInvitation: () => ({
    code: 'not_found',
    text: "This invitation has expired or was taken back. Ask the Game's owner for a new one.",
  }),
});
