/** A form that adds somebody to a Game. */
export function AddPerson({ action, label }: Record<'action' | 'label', string>) {
  return (
    <form class="card fields" method="post" action={action}>
      <label>
        Username
        <input name="username" autocapitalize="none" autocomplete="off" required />
      </label>
      <button class="button">{label}</button>
    </form>
  );
}
