id: c-2025-10-02-0009
ts: '2025-10-02T10:00:00Z'
session: run-3
claim: The legacy folder will be left untouched.
kind: promise
scope:
- topic:legacy
entitlement:
  source: user_utterance
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
