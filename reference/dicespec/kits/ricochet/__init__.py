"""What the tools know of Ricochet."""
