"""What the property suite, ``verify`` and ``check`` share. It works through kits alone."""
