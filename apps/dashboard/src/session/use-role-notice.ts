import { notifications } from '@mantine/notifications';
import { useEffect, useRef } from 'react';
import type { Session } from '#dashboard-routes';
import { queryClient } from '../api/query-client.js';

/** Says why controls come or go, and reads the page again, since the role decides what it shows. */
export function useRoleNotice(member?: Session['member']): void {
  const last = useRef(member);
  useEffect(() => {
    const before = last.current;
    last.current = member;
    if (!member || member.id !== before?.id || member.role === before.role) return;
    notifications.show({ message: `Your role is now ${member.role}.`, autoClose: false });
    void queryClient.invalidateQueries({ queryKey: ['api'] });
  }, [member]);
}
