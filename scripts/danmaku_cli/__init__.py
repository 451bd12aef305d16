"""The `danmaku` command: a file per subcommand, holding argument handling only."""
