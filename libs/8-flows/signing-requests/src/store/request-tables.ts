import { OwnsTables } from '#database';

@OwnsTables({
  signing_requests: {
    erasedWith: 'workspace',
    eraser: 'delete_signing_requests',
    retention: {
      oldest: 'oldest_signing_request',
      since: 'requests_retained_since',
      eraser: 'erase_old_signing_requests',
    },
    storageBytes: 'octet_length(encrypted_content)',
  },
  signing_request_documents: { goesWith: 'signing_requests' },
  recipients: { goesWith: 'signing_requests', storageBytes: 'recipient_bytes(recipients)' },
  recipient_tokens: { goesWith: 'signing_requests' },
  signing_request_events: {
    goesWith: 'signing_requests',
    storageBytes: 'octet_length(encrypted_details)',
  },
  signing_request_counts: { keptForBilling: true },
  signing_request_terms: { goesWith: 'signing_requests' },
})
export class RequestTables {}
