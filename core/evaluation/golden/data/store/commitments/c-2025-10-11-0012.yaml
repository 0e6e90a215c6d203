id: c-2025-10-11-0012
ts: '2025-10-11T10:00:00Z'
session: run-3
claim: The stock feed never repeats an article number.
kind: assumption
scope:
- topic:inventory
entitlement:
  source: none
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
