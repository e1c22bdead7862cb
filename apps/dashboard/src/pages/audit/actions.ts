import { AUDIT_ACTIONS } from '#accounts/audit-actions';

/** `api_key.created` is "API key created". */
function labelOf(action: string): string {
  const words = action
    .replace('sign_in', 'sign-in')
    .replace(/[._]/g, ' ')
    .replace('sso', 'single sign-on');
  return words.replace(/^(api|.)/, (start) => start.toUpperCase());
}

export const ACTION_LABELS = Object.fromEntries(
  Object.keys(AUDIT_ACTIONS).map((action) => [action, labelOf(action)]),
);
