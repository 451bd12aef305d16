"""Grid searches for the games and their agents. The public names are in `danmaku_agents.navigation`.

A grid is rows by columns, so cell (x, y) is `grid[y, x]`, and y points down. A step is an arrow's key word.
"""
