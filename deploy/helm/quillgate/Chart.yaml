apiVersion: v2
name: quillgate
description: A self-hosted, multi-tenant document-signing service with a fair, durable queue.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.25.0-0'
