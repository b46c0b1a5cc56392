"""Which files belong to a workspace, and whether they may have changed."""
