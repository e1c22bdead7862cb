import { createBrowserRouter } from 'react-router';
import Audit from './pages/audit/index.js';
import BatchDetail from './pages/batches/detail.js';
import Batches from './pages/batches/index.js';
import Branding from './pages/branding/index.js';
import Credentials from './pages/credentials/index.js';
import Inbox from './pages/inbox/index.js';
import Keys from './pages/keys/index.js';
import Members from './pages/members/index.js';
import NotFound from './pages/not-found/index.js';
import Overview from './pages/overview/index.js';
import ChangePassword from './pages/password/index.js';
import RequestDetail from './pages/requests/detail.js';
import EditRequest from './pages/requests/edit.js';
import Requests from './pages/requests/index.js';
import NewRequest from './pages/requests/new.js';
import RequestTemplates from './pages/requests/templates/index.js';
import SecondFactorPage from './pages/second-factor/index.js';
import SignatureDetail from './pages/signatures/detail.js';
import Signatures from './pages/signatures/index.js';
import SingleSignOn from './pages/sso/index.js';
import Templates from './pages/templates/index.js';
import TryIt from './pages/try-it/index.js';
import WebhookDetail from './pages/webhooks/detail.js';
import Webhooks from './pages/webhooks/index.js';
import Workspaces from './pages/workspaces/index.js';
import { ForgotPassword } from './session/forgot-password.js';
import { Join } from './session/join.js';
import { SessionGate } from './session/session-gate.js';
import { SsoCallback } from './session/sso/sso-callback.js';
import { SsoStart } from './session/sso/sso-start.js';
import { Crash } from './shell/crash.js';
import { Shell } from './shell/shell.js';

/** In one script: all of them weigh less than a round trip for each would cost. */
const PAGES = {
  '/': Overview,
  '/signatures': Signatures,
  '/signatures/:id': SignatureDetail,
  '/batches': Batches,
  '/batches/:id': BatchDetail,
  '/requests': Requests,
  '/requests/new': NewRequest,
  '/requests/:id': RequestDetail,
  '/requests/:id/edit': EditRequest,
  '/requests/templates': RequestTemplates,
  '/branding': Branding,
  '/credentials': Credentials,
  '/templates': Templates,
  '/keys': Keys,
  '/webhooks': Webhooks,
  '/webhooks/:id': WebhookDetail,
  '/try-it': TryIt,
  '/inbox': Inbox,
  '/members': Members,
  '/single-sign-on': SingleSignOn,
  '/workspaces': Workspaces,
  '/audit': Audit,
  '/password': ChangePassword,
  '/second-factor': SecondFactorPage,
  '*': NotFound,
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
      children: Object.entries(PAGES).map(([path, Component]) => ({ path, Component })),
    },
  ],
  { basename: '/dashboard' },
);
