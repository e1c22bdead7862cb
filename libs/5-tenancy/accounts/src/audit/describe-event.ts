import { quoted, shown } from '#data/names';
import type { RecordedActor, RecordedEvent } from '../audit-log.js';
import type { SignInMethod } from '../actor.js';
import { AUDIT_ACTIONS } from './actions.js';
import { clausesOf, type Names, valueText } from './change-clauses.js';

const METHODS: Record<SignInMethod, string> = {
  password: 'with a password',
  invitation: 'with an invitation',
  'reset-link': 'with a reset link',
  'sign-in-link': 'with a sign-in link',
  sso: 'by single sign-on',
};

/** One English sentence. What has no name, such as a signature, is shown by its id. */
export function describeEvent(event: RecordedEvent, names: Names): string {
  const { actor, action, targetId, changes } = event;
  const name = names.get(targetId);
  const clauses = (): string => clausesOf(changes, names, name).join('; ');
  const fill = (_: string, lead: string, part: string): string => {
    if (part === 'target') return lead + (name ? quoted(name) : targetId);
    if (part === 'method') return lead + METHODS[changes.method as SignInMethod];
    if (part === 'role') return lead + String(changes.role);
    if (part === 'changes') return clauses() && lead + clauses();
    return lead + valueText(changes[part]);
  };
  // A newer release may have recorded it, before the operator went back to this one.
  const words = action in AUDIT_ACTIONS ? AUDIT_ACTIONS[action] : `did ${action} to {target}`;
  return `${nameOf(actor)} ${words.replace(/(:? )\{(\w+)\}/g, fill)}.`;
}

function nameOf({ type, name }: RecordedActor): string {
  if (type === 'operator') return 'The operator';
  return type === 'apiKey' ? `The API key ${quoted(name)}` : shown(name);
}
