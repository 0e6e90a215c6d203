"""scorekeeper's stores: what an agent has committed to, what backs it, and what contradicts it."""
