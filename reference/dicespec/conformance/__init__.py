"""Both ends of the protocol: the reference as a server, and a checker for other programs."""
