import { lazy } from 'react';
import { createBrowserRouter } from 'react-router';
import { ForgotPassword } from './session/forgot-password.js';
import { Join } from './session/join.js';
import { SessionGate } from './session/session-gate.js';
import { SsoCallback } from './session/sso/sso-callback.js';
import { SsoStart } from './session/sso/sso-start.js';
import { Crash } from './shell/crash.js';
import { Shell } from './shell/shell.js';

const PAGES = {
  '/': () => import('./pages/overview/index.js'),
  '/signatures': () => import('./pages/signatures/index.js'),
  '/signatures/:id': () => import('./pages/signatures/detail.js'),
  '/batches': () => import('./pages/batches/index.js'),
  '/batches/:id': () => import('./pages/batches/detail.js'),
  '/requests': () => import('./pages/requests/index.js'),
  '/requests/new': () => import('./pages/requests/new.js'),
  '/requests/:id': () => import('./pages/requests/detail.js'),
  '/requests/:id/edit': () => import('./pages/requests/edit.js'),
  '/requests/templates': () => import('./pages/requests/templates/index.js'),
  '/branding': () => import('./pages/branding/index.js'),
  '/credentials': () => import('./pages/credentials/index.js'),
  '/templates': () => import('./pages/templates/index.js'),
  '/keys': () => import('./pages/keys/index.js'),
  '/webhooks': () => import('./pages/webhooks/index.js'),
  '/webhooks/:id': () => import('./pages/webhooks/detail.js'),
  '/try-it': () => import('./pages/try-it/index.js'),
  '/inbox': () => import('./pages/inbox/index.js'),
  '/members': () => import('./pages/members/index.js'),
  '/single-sign-on': () => import('./pages/sso/index.js'),
  '/workspaces': () => import('./pages/workspaces/index.js'),
  '/audit': () => import('./pages/audit/index.js'),
  '/password': () => import('./pages/password/index.js'),
  '/second-factor': () => import('./pages/second-factor/index.js'),
  '*': () => import('./pages/not-found/index.js'),
};

export const router = createBrowserRouter(
  [
    { path: '/forgot-password', element: <ForgotPassword />, errorElement: <Crash /> },
    { path: '/sso/:organizationId?', element: <SsoStart />, errorElement: <Crash /> },
    { path: '/sso/:organizationId/callback', element: <SsoCallback />, errorElement: <Crash /> },
    { path: '/join', element: <Join />, errorElement: <Crash /> },
    {
      element: (
        <SessionGate>
          <Shell />
        </SessionGate>
      ),
      errorElement: <Crash />,
      children: Object.entries(PAGES).map(([path, load]) => ({ path, Component: lazy(load) })),
    },
  ],
  { basename: '/dashboard' },
);
