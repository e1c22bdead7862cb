import type { Reason } from '#pki';

/** The ways in which `sigD` can name detached data. */
export const MECHANISMS = {
  httpHeaders: 'http://uri.etsi.org/19182/HttpHeaders',
  byUri: 'http://uri.etsi.org/19182/ObjectIdByURI',
  byUriHash: 'http://uri.etsi.org/19182/ObjectIdByURIHash',
};

/** What one signature signs. Each part is absent if it is not at hand. */
export interface SignedData {
  /** The data itself. */
  content?: Buffer;
  /** What follows the protected header and a dot in the signing input. */
  payload?: Buffer;
  /** The form in which timestamps cover it. */
  stamped?: Buffer;
  reasons: Reason[];
}
