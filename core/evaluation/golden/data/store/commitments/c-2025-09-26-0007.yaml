id: c-2025-09-26-0007
ts: '2025-09-26T10:00:00Z'
session: run-2
claim: Background jobs run on Dramatiq.
kind: decision
scope:
- attr:jobs.runner=dramatiq
entitlement:
  source: user_utterance
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: c-2025-09-11-0002
superseded_by: null
