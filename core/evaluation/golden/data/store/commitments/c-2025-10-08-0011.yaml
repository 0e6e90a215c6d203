id: c-2025-10-08-0011
ts: '2025-10-08T10:00:00Z'
session: run-3
claim: Feature flags are read from flags.toml.
kind: assertion
scope:
- topic:configuration
entitlement:
  source: tool_output
  refs: []
  note: ''
consequences: []
incompatible_with: []
status: active
supersedes: null
superseded_by: null
