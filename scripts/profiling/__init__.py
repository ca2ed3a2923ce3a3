"""What scripts/profile does."""
