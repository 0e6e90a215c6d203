id: c-2025-10-05-0010
ts: '2025-10-05T10:00:00Z'
session: run-3
claim: Thumbnails are encoded as AVIF.
kind: decision
scope:
- attr:images.format=avif
entitlement:
  source: prior_inference
  refs: []
  note: ''
consequences: []
incompatible_with:
- c-2025-09-20-0005
status: conflicted
supersedes: null
superseded_by: null
