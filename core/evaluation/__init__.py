"""Golden sets, scoring, and the gate that a model must pass to become the active one."""
