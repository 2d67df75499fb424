"""Groups of symmetries: breaking them before a search, and counting orbits after it."""
