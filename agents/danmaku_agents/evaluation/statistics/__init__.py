"""From episodes to estimates with intervals."""
