"""The navigation agents in Pursuit. Each plays any seat."""
