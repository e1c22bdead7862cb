import { QueryClient } from '@tanstack/react-query';
import type { ApiError } from './api-error.js';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // Failures are shown at once, with a retry button. The browser's offline state is ignored,
    // since the service may run on the same machine.
    queries: { retry: false, networkMode: 'always' },
    // A response may contain a secret, which should not stay cached after its dialog closes.
    mutations: { gcTime: 0, networkMode: 'always' },
  },
});
