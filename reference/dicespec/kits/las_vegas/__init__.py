"""What the tools know of Las Vegas: the base game here, and each variant under ``variants``."""
