"""Files on disk and in editors, compiled into the store: scanning, identity, links and writing."""
