import { type Command, InvalidArgumentError, Option } from 'commander';
import { HANDLINGS } from './formats.js';
import type { SignFlags } from './sign-flags.js';

/** Each is the API's option of the same name, and the service checks its value. */
const SIGNATURE_FLAGS = [
  inAnyCase(new Option('--format <format>', 'default: pades'), Object.keys(HANDLINGS)),
  inAnyCase(
    new Option(
      '--packaging <packaging>',
      'default: enveloped for xades, enveloping for jades, detached for cades',
    ),
    ['enveloped', 'enveloping', 'detached'],
  ),
  inAnyCase(new Option('--profile <invoice>', 'for xades: the kind of invoice'), [
    'facturae',
    'fatturapa',
    'ubl',
  ]),
  inAnyCase(new Option('--signature-format <format>', 'in asice and asics; default: xades'), [
    'xades',
    'cades',
  ]),
  inAnyCase(new Option('--serialization <form>', 'for jades; default: json'), ['json', 'compact']),
  new Option('--level <level>', 'B (the default), T, LT or LTA').argParser((text) =>
    text.toUpperCase(),
  ),
  new Option('--credential-id <id>', "default: the workspace's"),
  new Option('--template-id <id>', "default: the workspace's"),
  inAnyCase(new Option('--digest-algorithm <name>', 'default: SHA-256'), [
    'SHA-256',
    'SHA-384',
    'SHA-512',
  ]),
  inAnyCase(new Option('--signature-scheme <scheme>', 'for RSA keys; default: pkcs1'), [
    'pkcs1',
    'pss',
  ]),
  new Option(
    '--policy <json>',
    'like {"id":"2.999.1","hash":"…","hashAlgorithm":"SHA-256"}',
  ).argParser(json('object')),
  inAnyCase(new Option('--commitment <name>', 'what the signer commits to'), [
    'proofOfOrigin',
    'proofOfReceipt',
    'proofOfDelivery',
    'proofOfSender',
    'proofOfApproval',
    'proofOfCreation',
  ]),
  new Option('--signer-role <text>', 'the role that the signer claims'),
  new Option('--reason <text>', 'written into a PDF signature'),
  new Option('--location <text>', 'written into a PDF signature'),
  new Option('--contact-info <text>', 'written into a PDF signature'),
  new Option('--field-name <name>', "the PDF's empty field to fill, or one to create"),
  new Option('--certify <changes>', 'no-changes, form-filling or annotations').argParser((text) =>
    text.toLowerCase(),
  ),
  new Option('--appearance <json>', 'like {"x":50,"y":50,"width":200,"height":60}').argParser(
    json('object'),
  ),
  new Option(
    '--empty-fields <json>',
    'for later signers, like [{"fieldName":"Buyer","x":50,"y":50,"width":200,"height":60}]',
  ).argParser(json('array')),
  new Option('--metadata <name=value>', 'kept with each signature; repeatable').argParser(addPair),
  inAnyCase(new Option('--priority <priority>', 'default: bulk for more than 20 files'), [
    'interactive',
    'bulk',
  ]),
  new Option(
    '--expires-in-seconds <n>',
    'how long a file may wait; default: a day for bulk',
  ).argParser(wholeNumber),
];

export function addSignCommand(program: Command): void {
  const command = program
    .command('sign <files...>')
    .description('sign files and folders; needs QGW_API_KEY. A rerun signs nothing twice')
    .requiredOption('--out <dir>', 'where the signed files go')
    .option('--url <url>', "the API's address (default: QGW_URL, or http://127.0.0.1:8080)")
    .option('--image <file>', 'a PNG or JPEG for the appearance')
    .option('--container <name>', 'sign the files together, in one ASiC-E container of this name')
    .option('--json', 'print the report as JSON')
    .option(
      '--overwrite',
      'replace files in --out that this command did not write, or that were changed since',
    )
    .addHelpText(
      'after',
      '\nThe text of --appearance may hold {signer}, {date}, {reason} and {location}.' +
        '\nIts "timeZone", such as "Europe/Berlin", applies to {date}.' +
        '\nThe password of encrypted PDFs is read from QGW_DOCUMENT_PASSWORD.',
    )
    .action(async (paths: string[], flags: SignFlags) => {
      const { runSign } = await import('./run-sign.js');
      process.exitCode = await runSign(paths, flags, process.env);
    });
  for (const flag of SIGNATURE_FLAGS) command.addOption(flag);
}

/** A rerun must find the same options however they are spelled, or it would sign again. */
export function inAnyCase(option: Option, choices: string[]): Option {
  const bare = (name: string): string => name.replaceAll('-', '').toLowerCase();
  return option.choices(choices).argParser((text) => {
    const choice = choices.find((it) => bare(it) === bare(text));
    if (choice) return choice;
    throw new InvalidArgumentError(`Allowed choices are ${choices.join(', ')}.`);
  });
}

export function addPair(text: string, pairs: object | undefined): object {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it like customer=42.');
  return { ...pairs, [name]: value };
}

export function json(kind: 'object' | 'array'): (text: string) => object {
  return (text) => {
    try {
      if (text.trimStart().startsWith(kind === 'array' ? '[' : '{'))
        return JSON.parse(text.trim()) as object;
    } catch {
      // Refused below.
    }
    throw new InvalidArgumentError(`It must be a JSON ${kind}.`);
  };
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}
