id: c-2025-09-14-0003
ts: '2025-09-14T10:00:00Z'
session: run-1
claim: The v1 checkout endpoint keeps its response shape.
kind: promise
scope:
- topic:api
entitlement:
  source: document
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
