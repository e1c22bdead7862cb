export function banner(url: string, apiKey: string, link: string, sandboxFile: string): string {
  const curl = `curl -H "Authorization: Bearer ${apiKey}"`;
  return `
Quillgate is ready. Ctrl-C stops it.

  URL       ${url}
  API key   ${apiKey}
  Dashboard ${link}
  Docs      ${url}/docs
  Sandbox   ${sandboxFile}

Sign document.pdf:

  ${curl} -F file=@document.pdf ${url}/v1/signatures

Download the signed file, with the answer's id in place of SIGNATURE_ID:

  ${curl} -o signed.pdf ${url}/v1/signatures/SIGNATURE_ID/content

Or do both in one step. On any status but 200, the file holds JSON that says why:

  ${curl} -H "Accept: application/pdf" -w "%{http_code}\\n" -F file=@document.pdf -o signed.pdf ${url}/v1/signatures
`;
}
