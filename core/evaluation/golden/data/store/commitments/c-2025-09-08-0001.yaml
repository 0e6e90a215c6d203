id: c-2025-09-08-0001
ts: '2025-09-08T10:00:00Z'
session: run-1
claim: Orders are kept in PostgreSQL.
kind: decision
scope:
- topic:database
entitlement:
  source: document
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
