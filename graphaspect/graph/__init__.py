"""Co-occurrence, the cascade, and the weights of sentences."""
