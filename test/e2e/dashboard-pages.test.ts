// One file, so that all cases share a stack and a browser.
import { describeApiKeys } from './dashboard-pages/api-keys.js';
import { describeCredentials } from './dashboard-pages/credentials.js';
import { describeKeysElsewhere } from './dashboard-pages/keys-elsewhere.js';
import { useDashboard } from './dashboard-pages/rig.js';
import { describeRivalEdits } from './dashboard-pages/rival-edits.js';
import { describeSignatures } from './dashboard-pages/signatures.js';
import { describeSlips } from './dashboard-pages/slips.js';
import { describeTemplates } from './dashboard-pages/templates.js';
import { describeTryIt } from './dashboard-pages/try-it.js';
import { describeWebhooks } from './dashboard-pages/webhooks.js';
import { describeWorkspaces } from './dashboard-pages/workspaces.js';

useDashboard();

describeApiKeys();
describeTryIt();
describeSlips();
describeSignatures();
describeWebhooks();
describeCredentials();
describeTemplates();
describeWorkspaces();
describeKeysElsewhere();
describeRivalEdits();
