"""Carries seeds and opinion words over to other languages with a multilingual encoder: the extra `multilingual`."""
