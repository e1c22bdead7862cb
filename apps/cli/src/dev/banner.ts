export function banner(url: string, apiKey: string, link: string, sandboxFile: string): string {
  return `
Quillgate is ready. Ctrl-C stops it.

  URL       ${url}
  API key   ${apiKey}
  Dashboard ${link}
  Docs      ${url}/docs
  Sandbox   ${sandboxFile}

This line signs document.pdf, waits, and saves signed.pdf or prints why not:

  ${signingLine(url, apiKey)}
`;
}

/** The README's recipe, as one line to paste. */
function signingLine(url: string, apiKey: string): string {
  const curl = `curl -sS -H "Authorization: Bearer ${apiKey}"`;
  return [
    `${curl} -F file=@document.pdf -F "reference=$(cksum <document.pdf)" "${url}/v1/signatures" >answer.json`,
    `signature="${url}/v1/signatures/$(cut -d'"' -f4 answer.json)"`,
    `while grep -q '"WAIT_SIGN"' answer.json`,
    `do ${curl} --retry 9 -H "Prefer: wait=25" "$signature" >answer.json`,
    'done',
    `grep -q '"DONE"' answer.json && ${curl} --retry 9 -f -o signed.pdf "$signature/content" || ! cat answer.json`,
  ].join('; ');
}
