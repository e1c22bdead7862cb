apiVersion: v2
name: quillgate
description: A self-hosted, multi-tenant document-signing service with a fair, durable queue.
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.25.0-0'
