metadata:
  title: truthdeck's own truths
  summary: What a change to truthdeck must respect.
  last_updated: 2026-12-30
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
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      core/scope.py: sha256:92353042f2c2a9bd
    verified_text:
      statement: sha256:3ec31f9784fff187
      agent_guidance: sha256:e0172889ca70fb0d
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
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      docs/architecture.md: sha256:9e714385d13f7fdb
    verified_parts:
      docs/architecture.md#What stays stable: sha256:ef2307a8c86f596c
    verified_text:
      statement: sha256:0be7861da09f1b79
    tags: [results]

  - id: GT-TD-003
    status: current
    scope: platform
    statement: A user's file is replaced atomically, from contents that were read under the lock.
    rationale: Editors, agents and scorekeeper write the same files, and any of them can be killed.
    evidence: [core/files/atomic_write.py]
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      core/files/atomic_write.py: sha256:ed79c0ab28bcde95
    verified_text:
      statement: sha256:294e0d650dbb55fe
      agent_guidance: sha256:2272f07e641c663e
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
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      tui/text.py: sha256:38f32d7a86aacfb3
      cli/output.py: sha256:f95bf99a7b204049
    verified_text:
      statement: sha256:8aa82885690e7287
      checks: sha256:e785b18e1b27085b
    tags: [files]
    checks:
      - {pattern: 'from_markup\(|markup=True', path: tui, expect: absent}

  - id: GT-TD-005
    status: current
    scope: platform
    statement: truthdeck opens a connection only to download a model, or to reach a loopback server.
    rationale: People ask about time logs and bank statements.
    evidence: [tests/test_privacy.py]
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      tests/test_privacy.py: sha256:9e1d1e75ae9b29ea
    verified_text:
      statement: sha256:b295b556962b0a6b
    tags: [files, models]

  - id: GT-TD-006
    status: current
    scope: domain
    statement: A model's temperature is 0, for linking, drafting and wording.
    rationale: Sampling makes small models invent names and figures, and replies could not be cached.
    evidence: [core/models/model.py#temperature 0]
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      core/models/model.py: sha256:c3e8382574f18f24
    verified_parts:
      core/models/model.py#temperature 0: sha256:a1638a297cf22852
    verified_text:
      statement: sha256:2ea78400afe1a43b
      checks: sha256:06eb6edecf1ecbda
      pins: sha256:b3b2d89e15ec1e2e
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
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      docs/models.md: sha256:a9e53a7a56c87107
    verified_parts:
      docs/models.md#Golden sets: sha256:50d31a6ba739c480
    verified_text:
      statement: sha256:782ea9888a60ce37
      agent_guidance: sha256:dbcfc25e8c784b51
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
    last_verified: 2026-12-30
    verified_by: a model
    verified_hashes:
      pyproject.toml: sha256:ddec706a33f91d9c
    verified_parts:
      pyproject.toml#core knows no user interface: sha256:741d580981e3c037
    verified_text:
      statement: sha256:714993997025fdbd
      checks: sha256:172a22fcd06ff299
    tags: [structure]
    checks:
      - {pattern: '^\s*(from|import) (textual|rich|click|mcp)\b', path: core, expect: absent}
