metadata:
  title: truthdeck's own truths
  summary: What a change to truthdeck must respect.
  last_updated: 2026-12-25
  render:
    include_statuses: [current, tentative]
    groups:
      - {title: Results, tags: [results]}
      - {title: Users' files, tags: [files]}
      - {title: Models, tags: [models]}
      - {title: Structure, tags: [structure]}

statements:
  - id: GT-TD-001
    status: current
    scope: platform
    statement: Every list, search and answer carries a Scope, on screen, in JSON and over MCP.
    rationale: A zero from a search that looked at nothing reads as proof of absence.
    evidence: [core/scope.py]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      core/scope.py: sha256:f4db72f686de1859
    tags: [results]
    agent_guidance:
      do: ["Count each item once, as searched or under one reason."]
      avoid: [Returning a bare list or count from core.]

  - id: GT-TD-002
    status: current
    scope: platform
    statement: Commands, flags, JSON keys, exit codes and MCP tools are never renamed or removed.
    rationale: Scripts and agents that were written against a release have to keep working.
    evidence: ["docs/architecture.md#What stays stable"]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      docs/architecture.md: sha256:7eeb4f76c1ffa78e
    tags: [results]

  - id: GT-TD-003
    status: current
    scope: platform
    statement: A user's file is replaced atomically, from contents that were read under the lock.
    rationale: Editors, agents and scorekeeper write the same files, and any of them can be killed.
    evidence: [core/files/atomic_write.py]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      core/files/atomic_write.py: sha256:4999fa10af2d18f8
    tags: [files]
    agent_guidance:
      do: [Write through core/files/atomic_write.py.]
      avoid: [Dumping a parsed model over a user's YAML.]

  - id: GT-TD-004
    status: current
    scope: platform
    statement: Users' text is shown as text, never as markup or as an escape sequence.
    rationale: Textual reads a plain string as markup, and a terminal obeys what it is sent.
    evidence: [tui/text.py, cli/output.py]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      tui/text.py: sha256:cc5a55aa79c22513
      cli/output.py: sha256:1e30fa220bf0da94
    tags: [files]
    checks:
      - {pattern: 'from_markup\(|markup=True', path: tui, expect: absent}

  - id: GT-TD-005
    status: current
    scope: platform
    statement: truthdeck opens a connection only to download a model, or to reach a loopback server.
    rationale: People ask about time logs and bank statements.
    evidence: [tests/test_privacy.py]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      tests/test_privacy.py: sha256:bf24e1868fafa5a5
    tags: [files, models]

  - id: GT-TD-006
    status: current
    scope: domain
    statement: A model's temperature is 0, for linking, drafting and wording.
    rationale: Sampling makes small models invent names and figures, and replies could not be cached.
    evidence: [core/models/model.py#temperature 0]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      core/models/model.py: sha256:1237d7d85bd5796e
    tags: [models]
    checks:
      - {pattern: 'temperature"?[:=] ?(0\.|[^0 ])', path: core/models, expect: absent}
    pins:
      model.temperature: "0"

  - id: GT-TD-007
    status: current
    scope: domain
    statement: The golden set's test split is never used for prompts, cue words or rules.
    rationale: Its score means something only while nothing has been fitted to it.
    evidence: ["docs/models.md#Golden sets"]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      docs/models.md: sha256:d6a892a68cf089a6
    tags: [models]
    agent_guidance:
      do: [Tune on core/evaluation/golden/dev., Write a new test split if it was used to fix something.]
      avoid: [Opening core/evaluation/golden/test or tests/golden while working on the chat.]

  - id: GT-TD-008
    status: current
    scope: package
    statement: core imports no user interface library.
    rationale: The pane, the command and the MCP tool share one operation, and commands start quickly.
    evidence: [pyproject.toml#core knows no user interface]
    last_verified: 2026-12-25
    verified_by: a model
    verified_hashes:
      pyproject.toml: sha256:82bab502a7c208f8
    tags: [structure]
    checks:
      - {pattern: '^\s*(from|import) (textual|rich|click|mcp)\b', path: core, expect: absent}
