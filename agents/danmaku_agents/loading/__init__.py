"""From an AGENT to something that plays."""
