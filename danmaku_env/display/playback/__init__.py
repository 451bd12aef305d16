"""What there is to show, frame by frame: live episodes, replays and previews."""
