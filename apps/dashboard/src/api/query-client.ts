import { QueryClient } from '@tanstack/react-query';
import type { ApiError } from './api-error.js';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // A failure shows at once, with a button to try again. The browser's "offline" says nothing
    // about a service on the same machine.
    queries: { retry: false, networkMode: 'always' },
    // An answer may hold a secret, which should not outlive its dialog.
    mutations: { gcTime: 0, networkMode: 'always' },
  },
});
