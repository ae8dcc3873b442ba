"""Las Vegas as text and data."""
