import type { Settings } from '#api-types';
import { useApi } from '../../api/hooks.js';
import type { StoredTemplate } from '../templates/template-values.js';

export interface Defaults {
  /** The credential that signs a request which names neither a credential nor a template. */
  credentialId?: string | null;
  /**
   * The default template, if it names a credential. That credential overrides the workspace's
   * setting.
   */
  overriding?: StoredTemplate;
  settings?: Settings;
  isLoading: boolean;
}

export function useDefaults(): Defaults {
  const settings = useApi('GET /v1/settings');
  const id = settings.data?.defaultTemplateId ?? '';
  const query = useApi('GET /v1/templates/{id}', { id }, { enabled: id !== '' });
  const template: StoredTemplate | undefined = query.data;
  if (settings.isLoading || query.isLoading) return { isLoading: true };
  return {
    credentialId: template?.credentialId ?? settings.data?.defaultCredentialId,
    overriding: template?.credentialId ? template : undefined,
    settings: settings.data,
    isLoading: false,
  };
}
