import { Injectable } from '@nestjs/common';
import { OwnsTables } from '#database';

@Injectable()
@OwnsTables({
  trusted_lists: { notTenantData: 'Public lists, which the operator configures.' },
  trusted_list_sources: { notTenantData: 'Where those lists are fetched from.' },
})
export class TrustTables {}
