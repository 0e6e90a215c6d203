id: c-2025-09-17-0004
ts: '2025-09-17T10:00:00Z'
session: run-1
claim: Invoices are rendered as PDF on the server.
kind: decision
scope:
- topic:invoices
entitlement:
  source: document
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
