import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { run } from './run.js';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const IS_DEBIAN = existsSync('/etc/debian_version');

/** `unless` names the setting that makes a program needless to `npm start`. */
export const SERVERS = [
  { program: 'initdb', apt: 'postgresql', brew: 'postgresql', unless: 'DATABASE_URL' },
  { program: 'redis-server', apt: 'redis-server', brew: 'redis', unless: 'REDIS_URL' },
];

export function serversNeeded(env) {
  return SERVERS.filter(({ unless }) => !env[unless] && !env[`${unless}_FILE`]);
}

/** Apache Santuario, and what it needs for `here()` and for RSA-PSS. Homebrew has none of them. */
const JAVA_LIBRARIES = [
  { program: '/usr/share/java/xmlsec.jar', apt: 'libxml-security-java' },
  { program: '/usr/share/java/xalan2.jar', apt: 'libxalan2-java' },
  { program: '/usr/share/java/bcprov.jar', apt: 'libbcprov-java' },
];

/** Debian has a build without the browser's own interface, which takes less CPU time. */
export const CHROMIUM = IS_DEBIAN ? 'chromium-headless-shell' : 'chromium';

const JWCRYPTO = { program: '/usr/lib/python3/dist-packages/jwcrypto', apt: 'python3-jwcrypto' };

export const TEST_TOOLS = [
  { program: 'pdfsig', apt: 'poppler-utils', brew: 'poppler' },
  { program: 'pdftoppm', apt: 'poppler-utils', brew: 'poppler' },
  { program: 'mutool', apt: 'mupdf-tools', brew: 'mupdf-tools' },
  { program: 'hb-shape', apt: 'libharfbuzz-bin', brew: 'harfbuzz' },
  { program: 'softhsm2-util', apt: 'softhsm2', brew: 'softhsm' },
  { program: 'qpdf', apt: 'qpdf', brew: 'qpdf' },
  { program: 'openssl', apt: 'openssl', brew: 'openssl' },
  { program: 'curl', apt: 'curl', brew: 'curl' },
  { program: 'javac', apt: 'default-jdk-headless', brew: 'openjdk' },
  { program: 'xmlsec1', apt: 'xmlsec1', brew: 'libxmlsec1' },
  { program: 'xmllint', apt: 'libxml2-utils', brew: 'libxml2' },
  ...(IS_DEBIAN ? [...JAVA_LIBRARIES, JWCRYPTO] : []),
  { program: 'python3', apt: 'python3', brew: 'python' },
  { program: 'unzip', apt: 'unzip', brew: 'unzip' },
  { program: 'jq', apt: 'jq', brew: 'jq' },
  { program: CHROMIUM, apt: CHROMIUM, brew: 'chromium' },
  { program: 'promtool', apt: 'prometheus', brew: 'prometheus' },
  { program: 'pgbouncer', apt: 'pgbouncer', brew: 'pgbouncer' },
  { program: 'squid', apt: 'squid', brew: 'squid' },
  { program: 'ps', apt: 'procps' },
];

// Debian starts a server as soon as it is installed, unless policy-rc.d forbids it, and enables it
// for every boot. Quillgate runs its own, so neither is wanted. A machine's own policy is left alone.
const APT_INSTALL = `
  set -e
  export DEBIAN_FRONTEND=noninteractive
  policy=/usr/sbin/policy-rc.d
  if [ ! -e $policy ]; then
    trap 'rm -f $policy' EXIT
    trap 'exit 1' INT TERM HUP
    printf '#!/bin/sh\\nexit 101\\n' > $policy
    chmod 755 $policy
  fi
  apt-get update -qq || echo 'Going on with the package lists at hand.'
  apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
  for package; do
    case $package in postgresql | redis-server | prometheus | squid)
      if [ -d /run/systemd/system ]; then systemctl disable --quiet $package || true; fi
    esac
  done
`;

export async function installPrograms(wanted) {
  const missing = wanted.filter(({ program }) => !isInstalled(program));
  if (missing.length === 0) return;

  const names = missing.map(({ program }) => program).join(', ');
  const packages = [...new Set(missing.map(({ apt }) => apt))];
  const aptCommand = `apt-get install ${packages.join(' ')}`;
  const isRoot = process.getuid?.() === 0;

  if (!isInstalled('apt-get')) {
    const formulas = [...new Set(missing.flatMap(({ brew }) => brew ?? []))].join(' ');
    giveUp(
      `Missing: ${names}. Install with your package manager, such as: brew install ${formulas}`,
    );
  }
  if (!isRoot && !isInstalled('sudo')) giveUp(`Missing: ${names}. Run as root: ${aptCommand}`);

  const sudo = isRoot ? [] : ['sudo'];
  console.log(`Missing: ${names}. Installing with: ${[...sudo, aptCommand].join(' ')}`);
  await run([...sudo, 'sh', '-c', APT_INSTALL, 'sh', ...packages], {
    name: aptCommand,
    interactive: !isRoot,
  });
}

/** An absolute path names a file that is no command, such as a Java library. */
export function isInstalled(program) {
  if (isAbsolute(program)) return existsSync(program);
  const releases = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  return [
    ...(process.env.PATH?.split(delimiter) ?? []),
    ...releases.map((release) => join(DEBIAN_POSTGRES, release, 'bin')),
  ].some((folder) => existsSync(join(folder, program)));
}

function giveUp(message) {
  console.error(message);
  process.exit(1);
}
