id: c-2025-09-29-0008
ts: '2025-09-29T10:00:00Z'
session: run-2
claim: The courier retries a failed webhook five times.
kind: assumption
scope:
- topic:shipping
entitlement:
  source: none
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
