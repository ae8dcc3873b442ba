"""Which clauses could be behind a wrong reply. Each game has a module that knows its own."""
