import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './theme/theme.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { RouterProvider } from 'react-router/dom';
import { dropSecondClicks } from './api/double-click.js';
import { queryClient } from './api/query-client.js';
import { router } from './routes.js';
import { theme } from './theme/theme.js';

dropSecondClicks();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    {/*
     * Mantine would write its variables and classes as <style> elements. They are in theme.css
     * instead.
     */}
    <MantineProvider
      theme={theme}
      forceColorScheme="light"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={queryClient}>
        <Notifications />
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
