"""Orders the steps: each reads from the store, computes on shards, and writes back."""
