/** An error that the user can fix. Its message is shown verbatim, so it names the cause and the remedy. */
export class InputError extends Error {
  override name = 'InputError';
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
