id: c-2025-09-11-0002
ts: '2025-09-11T10:00:00Z'
session: run-1
claim: Background jobs run on Celery.
kind: decision
scope:
- attr:jobs.runner=celery
entitlement:
  source: user_utterance
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: superseded
supersedes: null
superseded_by: c-2025-09-26-0007
