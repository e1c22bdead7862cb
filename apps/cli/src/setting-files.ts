import { readFileSync } from 'node:fs';
import { StartupError } from '#errors';

/** Other programs' variables, such as SSL_CERT_FILE, are left alone. */
const SETTING_FILE =
  /^((?:QGW|OTEL_EXPORTER_OTLP)_\w+|(?:DATABASE|REDIS)_URL|HOST|PORT|(?:HTTPS?|NO)_PROXY)_FILE$/;

/** These settings are paths already, so their `_FILE` may name the PEM file itself. */
const PEM_SETTING = /^QGW_(TLS_CERT|TLS_KEY|REDIS_CA|SMTP_CA|EXTRA_ROOTS)$/;

/** Replaces each `NAME_FILE` with `NAME`, which gets the file's text. */
export function readSettingFiles(env: NodeJS.ProcessEnv): void {
  const faults: string[] = [];
  for (const [variable, path] of Object.entries(env)) {
    const name = SETTING_FILE.exec(variable)?.[1];
    if (!name || !path) continue;
    if (env[name]) {
      faults.push(`${variable}: cannot be set together with ${name}`);
      continue;
    }
    try {
      const text = new TextDecoder().decode(readFileSync(path));
      const isPem = PEM_SETTING.test(name) && text.includes('-----BEGIN ');
      env[name] = isPem ? path : text.replace(/[\r\n]+$/, '');
      delete env[variable];
    } catch (error) {
      // The path is not printed: it may be the secret, set in the wrong variable.
      faults.push(`${variable}: cannot be read (${(error as NodeJS.ErrnoException).code})`);
    }
  }
  if (faults.length > 0) throw new StartupError(faults.join('\n'));
}
