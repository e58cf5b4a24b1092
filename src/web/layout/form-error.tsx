export function FormError({ message }: { message: string | undefined }) {
  return message ? (
    <p class="notice error" role="alert">
      {message}
    </p>
  ) : null;
}
