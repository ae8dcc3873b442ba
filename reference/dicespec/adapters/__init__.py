"""Both games for game-AI libraries. Import ``openspiel`` or ``pettingzoo`` from here.

The adapters hold no rules: they number the actions, and write the table as numbers.
"""
