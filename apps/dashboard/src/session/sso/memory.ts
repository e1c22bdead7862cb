import type { ApiError } from '../../api/api-error.js';

const ORGANIZATION_ITEM = 'quillgate.sso-organization';
const PAGE_ITEM = 'quillgate.sso-page';

/** The organization that this browser last signed in to through its provider. */
export function lastOrganizationId(): string | null {
  return localStorage.getItem(ORGANIZATION_ITEM);
}

/** The organization that has refused a password or a link, because it requires single sign-on. */
export function requiringOrganizationId(error: Error | null): string | undefined {
  const details = (error as ApiError | null)?.report?.details;
  return details?.reason === 'sso-required' ? (details.organizationId as string) : undefined;
}

/** Kept in the tab and not in a link, so that nobody else can choose where a sign-in ends. */
export function comeBackHere(): void {
  sessionStorage.setItem(PAGE_ITEM, location.pathname + location.search);
}

/** Leaves the provider's answer out of the browser's history. */
export function enterDashboard(organizationId: string): void {
  localStorage.setItem(ORGANIZATION_ITEM, organizationId);
  const page = sessionStorage.getItem(PAGE_ITEM) ?? '/dashboard';
  sessionStorage.removeItem(PAGE_ITEM);
  location.replace(page);
}
