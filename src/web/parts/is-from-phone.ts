import type { FastifyReply } from 'fastify';

/** Whether a phone asks. It tells caches that the answer depends on that. */
export function isFromPhone(reply: FastifyReply): boolean {
  void reply.header('vary', 'User-Agent');
  // Phones' browsers say "Mobi". Android tablets do not, but an iPad can.
  const agent = reply.request.headers['user-agent'] ?? '';
  return agent.includes('Mobi') && !agent.includes('iPad');
}
