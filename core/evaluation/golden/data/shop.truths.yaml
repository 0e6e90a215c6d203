# A made-up registry for the golden sets, which are model-labelled.
metadata:
  title: Larkspur shop
  summary: Facts about the Larkspur online shop that agents must respect.
  last_updated: 2025-10-06
  owner: Platform team
statements:
  - id: GT-PAY-001
    status: current
    scope: domain
    statement: Money is stored as integer cents, never as a floating-point number.
    rationale: Binary fractions lose cents when totals are added up.
    source: Commerce team
    evidence: ['https://wiki.example.com/shop/pay-001']
    last_verified: 2025-10-06
    tags: [payments, money]
    agent_guidance:
      do: [Convert to a decimal only for display.]
      avoid: [Float columns for prices.]
  - id: GT-PAY-002
    status: deprecated
    scope: domain
    statement: Refunds are accepted for 14 days after delivery.
    tags: [payments, refunds]
    superseded_by: GT-PAY-003
  - id: GT-PAY-003
    status: current
    scope: domain
    statement: Refunds are accepted for 30 days after delivery.
    rationale: The terms of sale were extended in spring 2025.
    source: Commerce team
    evidence: ['https://wiki.example.com/shop/pay-003']
    last_verified: 2025-09-14
    tags: [payments, refunds]
  - id: GT-PAY-004
    status: current
    scope: package
    statement: Every charge request carries an idempotency key.
    rationale: A retried request must not bill the buyer twice.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/pay-004']
    last_verified: 2025-09-03
    tags: [payments, api]
    agent_guidance:
      do: [Reuse the key on a retry.]
  - id: GT-PAY-005
    status: current
    scope: platform
    statement: Card numbers never reach our servers; Tollgate Pay tokenises them in the browser.
    rationale: It keeps the shop out of the card industry's audit scope.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/pay-005']
    last_verified: 2025-08-23
    tags: [payments, security]
  - id: GT-DATA-001
    status: current
    scope: platform
    statement: PostgreSQL 16 is the primary database.
    rationale: Orders and stock change together in one transaction.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/data-001']
    last_verified: 2025-08-12
    tags: [database, storage]
    pins: {persistence.primary_db: postgresql}
  - id: GT-DATA-002
    status: current
    scope: platform
    statement: Timestamps are stored in UTC.
    rationale: The warehouses are in three time zones.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/data-002']
    last_verified: 2025-08-01
    tags: [time, storage]
  - id: GT-DATA-003
    status: current
    scope: platform
    statement: Backups run nightly and are kept for 35 days.
    rationale: Finance must be able to restore the previous month's close.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/data-003']
    last_verified: 2025-09-29
    tags: [backups, operations]
  - id: GT-DATA-004
    status: current
    scope: package
    statement: A merged migration is never edited.
    rationale: Environments that already ran it would drift apart.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/data-004']
    last_verified: 2025-09-18
    tags: [database, migrations]
    agent_guidance:
      do: [Add a new migration.]
  - id: GT-DATA-005
    status: tentative
    scope: package
    statement: Product search moves to a dedicated index in 2026.
    rationale: Catalogue queries are the slowest in the shop.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/data-005']
    last_verified: 2025-09-07
    tags: [search, catalogue]
  - id: GT-SEC-001
    status: current
    scope: platform
    statement: Passwords are hashed with Argon2id.
    rationale: It resists cracking on graphics cards.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/sec-001']
    last_verified: 2025-08-27
    tags: [security, auth]
  - id: GT-SEC-002
    status: current
    scope: platform
    statement: An admin session expires after 20 minutes without activity.
    rationale: Warehouse terminals are shared.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/sec-002']
    last_verified: 2025-08-16
    tags: [security, auth]
  - id: GT-SEC-003
    status: current
    scope: platform
    statement: Logs contain no email or postal addresses.
    rationale: Logs are shipped to an outside vendor.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/sec-003']
    last_verified: 2025-08-05
    tags: [security, privacy, logging]
    agent_guidance:
      avoid: [Logging a whole request body.]
  - id: GT-API-001
    status: current
    scope: package
    statement: The public API allows 120 requests a minute for each key.
    rationale: The rate limit protects checkout from bulk importers.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/api-001']
    last_verified: 2025-10-03
    tags: [api, limits]
  - id: GT-API-002
    status: deprecated
    scope: package
    statement: List endpoints are paged by offset.
    tags: [api, pagination]
    superseded_by: GT-API-003
  - id: GT-API-003
    status: current
    scope: package
    statement: List endpoints are paged by cursor, with at most 200 items a page.
    rationale: Offsets skip rows while orders arrive.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/api-003']
    last_verified: 2025-09-11
    tags: [api, pagination]
  - id: GT-OPS-001
    status: current
    scope: platform
    statement: Nothing is deployed to production on a Friday.
    rationale: Nobody is on call for the storefront at weekends.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/ops-001']
    last_verified: 2025-08-31
    tags: [deployment, operations]
  - id: GT-OPS-002
    status: current
    scope: platform
    statement: Redis is the only cache.
    rationale: One cache is simpler to invalidate.
    source: Architecture review
    evidence: ['https://wiki.example.com/shop/ops-002']
    last_verified: 2025-08-20
    tags: [caching, operations]
    pins: {caching.backend: redis}
  - id: GT-SHIP-001
    status: current
    scope: domain
    statement: Shipping is free for orders of 75 euros or more.
    rationale: Below that, postage takes the whole margin.
    source: Commerce team
    evidence: ['https://wiki.example.com/shop/ship-001']
    last_verified: 2025-08-09
    tags: [shipping, pricing]
  - id: GT-SHIP-002
    status: tentative
    scope: domain
    statement: Parcels heavier than 25 kg go by freight.
    rationale: The courier's new contract is not signed yet.
    source: Commerce team
    evidence: ['https://wiki.example.com/shop/ship-002']
    last_verified: 2025-07-29
    tags: [shipping]
