id: c-2025-09-20-0005
ts: '2025-09-20T10:00:00Z'
session: run-2
claim: Thumbnails are encoded as WebP.
kind: decision
scope:
- attr:images.format=webp
entitlement:
  source: user_utterance
  refs: []
  note: ''
consequences: []
incompatible_with:
- c-2025-10-05-0010
status: conflicted
supersedes: null
superseded_by: null
