const SHORTEST = 12;

/** The props of every input that sets a password. */
export const NEW_PASSWORD = {
  description: `At least ${SHORTEST} characters.`,
  autoComplete: 'new-password',
  minLength: SHORTEST,
  required: true,
};
