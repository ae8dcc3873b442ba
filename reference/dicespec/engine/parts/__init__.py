"""The interfaces of a kit's parts, each in a module of the name that it has in a kit."""
