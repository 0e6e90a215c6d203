id: c-2025-09-23-0006
ts: '2025-09-23T10:00:00Z'
session: run-2
claim: The code needs Python 3.12 or later.
kind: assertion
scope:
- topic:python
entitlement:
  source: tool_output
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
