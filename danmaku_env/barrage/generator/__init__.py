"""The BulletML that levels are made of."""
