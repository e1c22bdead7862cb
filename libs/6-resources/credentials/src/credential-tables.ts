import { OwnsTables } from '#database';

@OwnsTables({ credentials: { erasedWith: 'workspace' } })
export class CredentialTables {}
