/** Options by form field name. Empty ones are not sent. */
export type Options = Record<string, string>;

/** These are written as shell variables, so that the command is safe to show and share. */
const SECRETS: Options = { documentPassword: 'PDF_PASSWORD', certificateOtp: 'OTP' };

const AUTHORIZATION = '-H "Authorization: Bearer $KEY"';

function shellWord(text: string): string {
  return /^[\w@=:./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** curl reads `;` and `,` in a file's name as its own syntax, and `-` as standard input. */
function filePart(name: string): string {
  if (/^\w[\w.-]*$/.test(name)) return `file=@${name}`;
  return `file=@"./${name.replace(/["\\]/g, '\\$&')}"`;
}

const given = (options: Options): [string, string][] =>
  Object.entries(options).filter(([, value]) => value);

/** For a POSIX shell. With `-F`, a value that starts with `@` or `<` would upload a file. */
export function curlLine(url: string, fileNames: string | string[], options: Options): string {
  return [
    `curl -sS ${shellWord(url)}`,
    AUTHORIZATION,
    ...[fileNames].flat().map((name) => `-F ${shellWord(filePart(name))}`),
    ...given(options).map(
      ([name, value]) =>
        `--form-string ${SECRETS[name] ? `"${name}=$${SECRETS[name]}"` : shellWord(`${name}=${value}`)}`,
    ),
  ].join(' \\\n  ');
}

/**
 * The README's recipe: sends the file, waits for the signature, and saves it or prints the error.
 */
export function signingLines(
  url: string,
  fileNames: string | string[],
  options: Options,
  output: string,
): string {
  const curl = `curl -sS --retry 9 ${AUTHORIZATION}`;
  return [
    `${curlLine(url, fileNames, options)} >answer.json`,
    `signature=${shellWord(url.replace(/[^/]*$/, 'signatures'))}/$(cut -d'"' -f4 answer.json)`,
    `while grep -q '"WAIT_SIGN"' answer.json; do`,
    `  ${curl} -H "Prefer: wait=25" "$signature" >answer.json`,
    'done',
    `grep -q '"DONE"' answer.json &&`,
    `  ${curl} -f -o ${shellWord(output)} "$signature/content" ||`,
    '  ! cat answer.json',
  ].join('\n');
}

/** The request that `curlLine` makes. */
export function uploadOf(files: File | File[], options: Options): FormData {
  const form = new FormData();
  for (const [name, value] of given(options)) form.set(name, value);
  for (const file of [files].flat()) form.append('file', file);
  return form;
}
