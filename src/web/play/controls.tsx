import { Icon } from './icons.js';

const control = (name: string, label: string) =>
  ({
    id: `play-${name}`,
    type: 'button',
    class: 'play-control',
    title: label,
    'aria-label': label,
  }) as const;

export function Controls({ hasBoards }: { hasBoards: boolean }) {
  return (
    <div class="play-controls">
      <button {...control('invite', 'Invite friends')} hidden>
        <Icon name="invite" />
      </button>
      <button {...control('pause', 'Pause')} hidden>
        <Icon name="pause" />
      </button>
      <button {...control('mute', 'Mute')} aria-pressed="false">
        <Icon name="sound" />
        <Icon name="muted" />
      </button>
      <button {...control('fullscreen', 'Fullscreen')}>
        <Icon name="expand" />
      </button>
      <button
        {...control('about-toggle', hasBoards ? 'Scores and About' : 'About')}
        aria-expanded="false"
        aria-controls="play-about"
      >
        <Icon name={hasBoards ? 'podium' : 'about'} />
        {hasBoards ? 'Scores' : 'About'}
      </button>
    </div>
  );
}
